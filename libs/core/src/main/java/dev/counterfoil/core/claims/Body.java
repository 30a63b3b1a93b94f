package dev.counterfoil.core.claims;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Pattern;

/** A document's bytes, read strictly: what two parsers could read in two ways is not read at all. */
sealed interface Body {
    int DEEPEST = 64;

    /** A tree takes many times the memory of its text, and several documents are read at once. */
    int MOST_TOKENS = 20_000;

    /** Fractions are doubles, as they were for the program that hashed them. */
    ObjectMapper READER = JsonMapper.builder(JsonFactory.builder()
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .maxTokenCount(MOST_TOKENS)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .build();

    Pattern LIKE_JSON = Pattern.compile("[\\s\\[]*+\\{");
    Pattern CONTROL = Pattern.compile("[\\p{Cntrl}&&\\S]");

    record Tree(JsonNode json) implements Body {}

    record Prose() implements Body {}

    /** Completes the sentence "The document ...". */
    record Malformed(String how) implements Body {}

    static Body of(byte[] bytes) {
        String text;
        try {
            text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return new Malformed("is not UTF-8 text");
        }
        // RFC 8259, section 8.1, lets a parser ignore a byte order mark.
        text = text.startsWith("\uFEFF") ? text.substring(1) : text;
        if (LIKE_JSON.matcher(text).lookingAt()) {
            return json(text);
        }
        return CONTROL.matcher(text).find() ? new Malformed("is not text") : new Prose();
    }

    private static Body json(String text) {
        try (var parser = READER.createParser(text)) {
            JsonNode json = READER.readTree(parser);
            boolean trailing = !text.substring((int) parser.currentLocation().getCharOffset())
                    .isBlank();
            return trailing ? new Malformed("has more bytes after its JSON") : new Tree(json);
        } catch (StreamConstraintsException e) {
            return new Malformed("is JSON too deep or too large for us to read");
        } catch (MismatchedInputException e) {
            return new Malformed("repeats a key, which parsers resolve in different ways");
        } catch (JsonProcessingException e) {
            return new Malformed("begins like JSON and is not JSON");
        } catch (IOException e) {
            throw new IllegalStateException("reading a string does no I/O", e);
        }
    }
}

package dev.counterfoil.core.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The JSON value at the start of a stranger's bytes.
 *
 * @param root missing if there is none
 * @param mended what had to be overlooked to read it
 */
record LenientJson(JsonNode root, Set<Departure> mended, boolean beyondLimits) {
    static final int DEEPEST = 64;
    static final int MOST_TOKENS = 50_000;

    private static final Pattern LITERAL = Pattern.compile("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");
    private static final ObjectReader STRICT = new ObjectMapper(JsonFactory.builder()
                    // Strangers' keys are not worth a place in a table that outlives the document.
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .maxTokenCount(MOST_TOKENS)
                            .build())
                    .build())
            .reader();
    private static final ObjectReader LOOSE = STRICT.withFeatures(
            JsonReadFeature.ALLOW_TRAILING_COMMA,
            JsonReadFeature.ALLOW_JAVA_COMMENTS,
            JsonReadFeature.ALLOW_SINGLE_QUOTES,
            JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
            JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
            JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER);

    static LenientJson of(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        Set<Departure> mended = EnumSet.noneOf(Departure.class);
        if (text.indexOf('\uFFFD') >= 0 && !Arrays.equals(text.getBytes(UTF_8), bytes)) {
            mended.add(Departure.INVALID_UTF8);
        }
        try {
            return new LenientJson(mend(text.startsWith("\uFEFF") ? text.substring(1) : text, mended), mended, false);
        } catch (IOException unreadable) {
            return new LenientJson(
                    MissingNode.getInstance(), Set.of(), unreadable instanceof StreamConstraintsException);
        }
    }

    private static JsonNode mend(String text, Set<Departure> mended) throws IOException {
        try {
            return first(STRICT, text, mended);
        } catch (IOException notJson) {
            if (notJson instanceof StreamConstraintsException
                    || !text.stripLeading().startsWith("{")) {
                throw notJson;
            }
        }
        mended.add(Departure.INVALID_JSON);
        try {
            return first(LOOSE, text, mended);
        } catch (IOException stillNotJson) {
            return first(LOOSE, quoteBareValues(text), mended);
        }
    }

    private static JsonNode first(ObjectReader reader, String text, Set<Departure> mended) throws IOException {
        try (JsonParser parser = reader.createParser(text.toCharArray())) {
            JsonNode root = reader.readTree(parser);
            if (root == null) {
                return MissingNode.getInstance();
            }
            int end = (int) parser.currentLocation().getCharOffset();
            if (end < text.length() && !text.substring(end).isBlank()) {
                mended.add(Departure.TRAILING_BYTES);
            }
            return root;
        }
    }

    /** Quotes what follows a colon, up to the end of the member or the line, unless it is JSON already. */
    private static String quoteBareValues(String text) {
        var out = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); ) {
            int end = text.charAt(at) == '"' ? endOfString(text, at) : at + 1;
            out.append(text, at, end);
            if (text.charAt(at) == ':') {
                int start = end;
                while (end < text.length() && ",{}[]\"\n".indexOf(text.charAt(end)) < 0) {
                    end++;
                }
                String value = text.substring(start, end).strip();
                boolean bare = !value.isEmpty() && !LITERAL.matcher(value).matches();
                out.append(bare ? '"' + value.replace("\\", "\\\\") + '"' : value);
            }
            at = end;
        }
        return out.toString();
    }

    private static int endOfString(String text, int opening) {
        int at = opening + 1;
        while (at < text.length() && text.charAt(at) != '"') {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        return Math.min(text.length(), at + 1);
    }
}

package dev.counterfoil.indexer.registry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.counterfoil.core.value.Untrusted;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Reads a registration document that its URI carries within itself. Nothing is ever fetched. */
final class InlineDocument {
    static final int LARGEST = 256 * 1024;
    private static final JsonFactory JSON = new JsonFactory();
    private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

    private InlineDocument() {}

    /** The top-level {@code name}, cut to what the fence would show. Whatever cannot be read has none. */
    static Optional<String> name(byte[] uri) {
        try {
            return nameIn(content(uri));
        } catch (IOException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }

    /** Latin-1 maps bytes to characters one to one, so the text can be taken apart without decoding it. */
    private static byte[] content(byte[] uri) throws IOException {
        String text = new String(uri, ISO_8859_1).strip();
        int comma = text.indexOf(',');
        if (!text.regionMatches(true, 0, "data:", 0, 5) || comma < 0) {
            return uri;
        }
        List<String> labels =
                List.of(text.substring(0, comma).toLowerCase(Locale.ROOT).split(";", -1));
        String body = text.substring(comma + 1).strip();
        if (body.startsWith("{")) {
            return body.getBytes(ISO_8859_1);
        }
        String plain = ESCAPE.matcher(body)
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
        byte[] bytes = labels.contains("base64")
                ? Base64.getMimeDecoder().decode(plain.replace('-', '+').replace('_', '/'))
                : plain.getBytes(ISO_8859_1);
        if (!labels.contains("enc=gzip")) {
            return bytes;
        }
        try (var inflated = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
            return inflated.readNBytes(LARGEST);
        }
    }

    private static Optional<String> nameIn(byte[] document) throws IOException {
        try (JsonParser parser = JSON.createParser(document)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return Optional.empty();
            }
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                if (parser.nextToken() == JsonToken.VALUE_STRING && field.equals("name")) {
                    return Optional.of(storable(parser.getText())).filter(name -> !name.isEmpty());
                }
                parser.skipChildren();
            }
            return Optional.empty();
        }
    }

    /** Postgres text holds no NUL and no half of a surrogate pair. */
    private static String storable(String name) {
        return name.codePoints()
                .filter(c -> c != 0 && Character.getType(c) != Character.SURROGATE)
                .limit(Untrusted.LONGEST)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString()
                .strip();
    }
}

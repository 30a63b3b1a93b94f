package dev.counterfoil.core.uri;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.counterfoil.core.uri.DocumentUri.Inline;
import dev.counterfoil.core.uri.DocumentUri.Malformed;
import dev.counterfoil.core.uri.DocumentUri.Unsupported;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** RFC 2397, and the ways in which publishers depart from it. All text here is bytes, read as Latin-1. */
final class DataUris {
    private static final Pattern MEDIA_TYPE = Pattern.compile("[a-z0-9.+-]{1,64}/[a-z0-9.+-]{1,64}");
    private static final Pattern SPACE = Pattern.compile("\\s");

    private DataUris() {}

    /** Reads what follows {@code data:}. */
    static DocumentUri read(String text) {
        int comma = text.indexOf(',');
        if (comma < 0) {
            return new Malformed("a data: URI without a comma");
        }
        List<String> labels = Stream.of(
                        text.substring(0, comma).toLowerCase(Locale.ROOT).split(";", -1))
                .map(String::strip)
                .toList();
        String mediaType = MEDIA_TYPE.matcher(labels.get(0)).matches() ? labels.get(0) : "text/plain";
        String encoding = labels.stream()
                .filter(label -> label.startsWith("enc="))
                .findFirst()
                .orElse("enc=identity");
        String body = text.substring(comma + 1);
        if (looksLikeJson(body.strip())) {
            return new Inline(plainJson(body, labels), mediaType, Optional.empty());
        }
        byte[] bytes = Percent.decode(body.getBytes(ISO_8859_1));
        if (labels.contains("base64")) {
            try {
                bytes = base64(new String(bytes, ISO_8859_1));
            } catch (IllegalArgumentException e) {
                return new Malformed("labelled base64, but neither base64 nor JSON");
            }
        }
        return switch (encoding) {
            case "enc=identity" -> new Inline(bytes, mediaType, Optional.empty());
            case "enc=gzip" -> inflate(bytes, mediaType);
            default -> new Unsupported("compressed with something other than gzip");
        };
    }

    static boolean looksLikeJson(String text) {
        return text.startsWith("{") || text.startsWith("[");
    }

    /** Some encoders leave the braces and escape the quotes. Where the quotes are bare, a % is the document's own. */
    private static byte[] plainJson(String body, List<String> labels) {
        byte[] bytes = body.getBytes(ISO_8859_1);
        return labels.contains("base64") || body.contains("\"") ? bytes : Percent.decode(bytes);
    }

    private static byte[] base64(String text) {
        String digits = SPACE.matcher(text).replaceAll("").replace('-', '+').replace('_', '/');
        int end = digits.length();
        while (end > 0 && digits.charAt(end - 1) == '=') {
            end--;
        }
        return Base64.getDecoder().decode(digits.substring(0, end));
    }

    private static DocumentUri inflate(byte[] compressed, String mediaType) {
        try (var inflated = new GZIPInputStream(new ByteArrayInputStream(compressed))) {
            byte[] content = inflated.readNBytes(DocumentUri.LARGEST_INFLATED + 1);
            return content.length > DocumentUri.LARGEST_INFLATED
                    ? new Unsupported("inflates to more than " + DocumentUri.LARGEST_INFLATED + " bytes")
                    : new Inline(content, mediaType, Optional.of(compressed));
        } catch (IOException e) {
            return new Malformed("labelled gzip, but not a whole gzip stream");
        }
    }
}

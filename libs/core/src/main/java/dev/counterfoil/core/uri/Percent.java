package dev.counterfoil.core.uri;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** Percent-encoding (RFC 3986, section 2.1). A plus is a plus, and a stray % stands for itself. */
public final class Percent {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private Percent() {}

    /** A % that starts no escape stays as it is. */
    public static String decoded(String text) {
        return new String(decode(text.getBytes(UTF_8)), UTF_8);
    }

    static byte[] decode(byte[] text) {
        var bytes = new ByteArrayOutputStream(text.length);
        int at = 0;
        while (at < text.length) {
            if (isEscape(text, at)) {
                bytes.write(HexFormat.fromHexDigit(text[at + 1]) << 4 | HexFormat.fromHexDigit(text[at + 2]));
                at += 3;
            } else {
                bytes.write(text[at++]);
            }
        }
        return bytes.toByteArray();
    }

    /** One name in a path. */
    static String segment(String name) {
        return encode(name, "-._~");
    }

    /** A path and query as written, with only what a request line cannot carry escaped. */
    static String target(String text) {
        return encode(text, "-._~!$&'()*+,;=:@/?%");
    }

    private static String encode(String text, String kept) {
        byte[] bytes = text.getBytes(UTF_8);
        var encoded = new StringBuilder();
        for (int at = 0; at < bytes.length; at++) {
            byte b = bytes[at];
            boolean plain = b > 0 && (Character.isLetterOrDigit(b) || kept.indexOf(b) >= 0);
            if (plain && (b != '%' || isEscape(bytes, at))) {
                encoded.append((char) b);
            } else {
                encoded.append('%').append(HEX.toHexDigits(b));
            }
        }
        return encoded.toString();
    }

    private static boolean isEscape(byte[] text, int at) {
        return text[at] == '%'
                && at + 2 < text.length
                && HexFormat.isHexDigit(text[at + 1])
                && HexFormat.isHexDigit(text[at + 2]);
    }
}

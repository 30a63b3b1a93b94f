package dev.counterfoil.core.log;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Optional;

/** Standard base64, in the one spelling that any bytes have, as the log's formats use it. */
public final class Base64s {
    private Base64s() {}

    public static String encode(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    public static Optional<byte[]> decode(String text) {
        try {
            return Optional.of(Base64.getDecoder().decode(text))
                    .filter(bytes -> encode(bytes).equals(text));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    static byte[] join(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }
}

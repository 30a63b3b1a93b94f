package dev.counterfoil.core.signing;

import dev.counterfoil.core.value.InvalidInput;
import java.util.Base64;

/** Base64url without padding, in the one spelling that any bytes have. */
final class Base64Url {
    private Base64Url() {}

    static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    /** The JDK ignores a last character's spare bits, which would let an altered text pass for the original. */
    static byte[] decode(String text) {
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(text);
            if (encode(bytes).equals(text)) {
                return bytes;
            }
        } catch (IllegalArgumentException e) {
            throw new InvalidInput("expected base64url");
        }
        throw new InvalidInput("expected base64url without padding or spare bits");
    }
}

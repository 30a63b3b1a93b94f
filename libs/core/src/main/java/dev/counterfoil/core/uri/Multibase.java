package dev.counterfoil.core.uri;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;

/** The spellings of a CID, each named by its first letter. No CID starts with a zero byte, so none is kept. */
final class Multibase {
    private static final String BASE32 = "abcdefghijklmnopqrstuvwxyz234567";
    private static final String BASE36 = "0123456789abcdefghijklmnopqrstuvwxyz";
    private static final String BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

    private Multibase() {}

    /** Throws {@link IllegalArgumentException} for anything else. */
    static byte[] decode(String text) {
        String digits = text.substring(1);
        if (!digits.matches("[a-zA-Z0-9]+")) {
            throw new IllegalArgumentException("not multibase");
        }
        String lower = digits.toLowerCase(Locale.ROOT);
        return switch (text.charAt(0)) {
            case 'b', 'B' -> bytes(number(lower, BASE32).shiftRight(5 * digits.length() % 8));
            case 'k', 'K' -> bytes(number(lower, BASE36));
            case 'z' -> bytes(number(digits, BASE58));
            case 'f', 'F' -> HexFormat.of().parseHex(digits);
            default -> throw new IllegalArgumentException("not multibase");
        };
    }

    private static BigInteger number(String digits, String alphabet) {
        BigInteger number = BigInteger.ZERO;
        for (int i = 0; i < digits.length(); i++) {
            int digit = alphabet.indexOf(digits.charAt(i));
            if (digit < 0) {
                throw new IllegalArgumentException("not a digit");
            }
            number = number.multiply(BigInteger.valueOf(alphabet.length())).add(BigInteger.valueOf(digit));
        }
        return number;
    }

    private static byte[] bytes(BigInteger number) {
        byte[] signed = number.toByteArray();
        return signed[0] == 0 ? Arrays.copyOfRange(signed, 1, signed.length) : signed;
    }
}

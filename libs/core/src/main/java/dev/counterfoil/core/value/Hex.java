package dev.counterfoil.core.value;

/** {@code 0x} and lower-case hex digits. A backfill checks millions of these, so no pattern is used. */
public final class Hex {
    private Hex() {}

    public static boolean isCanonical(String text, int bytes) {
        if (text.length() != 2 + 2 * bytes || !text.startsWith("0x")) {
            return false;
        }
        // Random digits defeat branch prediction, so the faults are gathered and looked at once.
        int faults = 0;
        for (int i = 2; i < text.length(); i++) {
            int digit = text.charAt(i) - '0';
            int letter = text.charAt(i) - 'a';
            faults |= (digit | (9 - digit)) & (letter | (5 - letter));
        }
        return faults >= 0;
    }

    /** Of text that {@link #isCanonical} has passed. */
    public static byte[] bytes(String canonical) {
        byte[] bytes = new byte[canonical.length() / 2 - 1];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (value(canonical.charAt(2 * i + 2)) << 4 | value(canonical.charAt(2 * i + 3)));
        }
        return bytes;
    }

    private static int value(char digit) {
        return (digit & 0xf) + 9 * (digit >> 6);
    }
}

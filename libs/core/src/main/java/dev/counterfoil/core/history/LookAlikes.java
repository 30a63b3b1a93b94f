package dev.counterfoil.core.history;

import dev.counterfoil.core.value.Address;

/** When two addresses look the same to someone who checks only their ends. */
public final class LookAlikes {
    /** A pair that looks alike always shares this many digits at one end or the other. */
    static final int SHARED_END = 4;

    private static final int DIGITS = 40;
    private static final int LONGEST_RUN = 3;

    private LookAlikes() {}

    /** The first 3 and last 4 digits match, or 7 match at the two ends together. */
    public static boolean alike(Address one, Address other) {
        if (one.equals(other)) {
            return false;
        }
        String a = one.hex().substring(2);
        String b = other.hex().substring(2);
        int head = 0;
        while (a.charAt(head) == b.charAt(head)) {
            head++;
        }
        int tail = 0;
        while (a.charAt(DIGITS - 1 - tail) == b.charAt(DIGITS - 1 - tail)) {
            tail++;
        }
        return (head >= 3 && tail >= 4) || weight(a.substring(0, head)) + weight(a.substring(DIGITS - tail)) >= 7;
    }

    /** A run of one digit counts at most three, because unrelated vanity addresses share long runs of zeros. */
    private static int weight(String digits) {
        int weight = 0;
        int run = 0;
        for (int i = 0; i < digits.length(); i++) {
            run = i > 0 && digits.charAt(i) == digits.charAt(i - 1) ? run + 1 : 1;
            if (run <= LONGEST_RUN) {
                weight++;
            }
        }
        return weight;
    }
}

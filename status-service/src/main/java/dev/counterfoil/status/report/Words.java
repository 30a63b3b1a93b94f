package dev.counterfoil.status.report;

import java.math.BigInteger;
import java.util.Locale;

/** Numbers as a reader takes them in. */
final class Words {
    private Words() {}

    static String number(BigInteger number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** Such as "1 claim" or "1,200 claims". */
    static String count(BigInteger number, String noun) {
        return number(number) + " " + noun + (number.equals(BigInteger.ONE) ? "" : "s");
    }
}

package dev.counterfoil.status.report;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** Numbers and ages as a reader takes them in. */
final class Words {
    private Words() {}

    static String number(BigInteger number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** Such as "1 claim" or "1,200 claims". */
    static String count(BigInteger number, String noun) {
        return number(number) + " " + noun + (number.equals(BigInteger.ONE) ? "" : "s");
    }

    /** Rounded down, in a unit of which at least two have passed. */
    static String age(Instant then, Instant now) {
        Duration age = then.isAfter(now) ? Duration.ZERO : Duration.between(then, now);
        if (age.toDays() >= 2) {
            return age.toDays() + " d";
        } else if (age.toHours() >= 2) {
            return age.toHours() + " h";
        }
        return age.toMinutes() >= 2 ? age.toMinutes() + " min" : age.toSeconds() + " s";
    }
}

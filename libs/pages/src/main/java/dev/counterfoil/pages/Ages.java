package dev.counterfoil.pages;

import java.time.Duration;
import java.time.Instant;

/** Ages as a reader takes them in. */
public final class Ages {
    private Ages() {}

    /** Rounded down, in a unit of which at least two have passed. */
    public static String between(Instant then, Instant now) {
        Duration age = then.isAfter(now) ? Duration.ZERO : Duration.between(then, now);
        if (age.toDays() >= 2) {
            return age.toDays() + " d";
        } else if (age.toHours() >= 2) {
            return age.toHours() + " h";
        }
        return age.toMinutes() >= 2 ? age.toMinutes() + " min" : age.toSeconds() + " s";
    }
}

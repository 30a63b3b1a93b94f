package dev.counterfoil.core.alert;

import java.time.Duration;

/** When a delivery that failed is tried again. */
public final class Backoff {
    public static final Duration GIVE_UP_AFTER = Duration.ofDays(3);

    private static final Duration LONGEST = Duration.ofHours(1);

    private Backoff() {}

    /** One second after the first attempt, then twice as long each time, up to an hour. */
    public static Duration after(int attempts) {
        return Duration.ofSeconds(Math.min(LONGEST.toSeconds(), 1L << Math.min(attempts - 1, 30)));
    }
}

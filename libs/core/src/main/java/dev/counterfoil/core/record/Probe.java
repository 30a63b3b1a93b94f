package dev.counterfoil.core.record;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a document or an endpoint that has been asked.
 *
 * @param shown the last try that showed something; it outlasts tries that we could not read
 */
public record Probe(Try last, @Nullable Try shown) {
    /** Past this, what a server once showed no longer speaks for one that we keep failing to read. */
    public static final Duration SHOWN_STANDS = Duration.ofDays(30);

    public record Try(Observation observation, Instant at) {}

    /** The probe after one more try. */
    public static Probe after(@Nullable Probe before, Try last) {
        if (last.observation().state().showsSomething()) {
            return new Probe(last, last);
        }
        Try earlier = before == null ? null : before.shown();
        boolean stands = earlier != null && !earlier.at().plus(SHOWN_STANDS).isBefore(last.at());
        return new Probe(last, stands ? earlier : null);
    }
}

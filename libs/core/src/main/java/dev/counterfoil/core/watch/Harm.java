package dev.counterfoil.core.watch;

import java.time.Duration;

/**
 * A payment that meets one of the two fixed rules which open an incident.
 *
 * @param detail a sentence with its numbers
 */
public record Harm(Kind kind, String detail) {
    public static final Duration DRAIN_LOOK_BACK = Duration.ofSeconds(DrainRule.LOOK_BACK_SECONDS);

    /** Which rule. */
    public enum Kind {
        DRAIN("counterfoil.harm.drain.v1"),
        POISONING_LOSS("counterfoil.harm.poisoning_loss.v1");

        private final String definition;

        Kind(String definition) {
            this.definition = definition;
        }

        public String definition() {
            return definition;
        }
    }
}

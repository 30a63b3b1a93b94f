package dev.counterfoil.core.watch;

/**
 * A payment that meets one of the two fixed rules which open an incident.
 *
 * @param detail a sentence with its numbers
 */
public record Harm(Kind kind, String detail) {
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

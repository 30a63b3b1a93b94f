package dev.counterfoil.core.pass;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the Watch has found of an agent.
 *
 * @param since from when its payments are known
 * @param newest null if it has made no counted payment
 * @param outOfCharacterAt of the newest payment at the notable line or above
 * @param incidentAt of the newest harm incident, open or closed
 */
public record Conduct(
        Instant since,
        @Nullable Payment newest,
        @Nullable Instant outOfCharacterAt,
        int openIncidents,
        @Nullable Instant incidentAt) {

    /**
     * A counted payment.
     *
     * @param inherited whether it was made before the registration's present owner had it
     */
    public record Payment(Instant at, Pattern pattern, boolean inherited) {}

    public enum Pattern {
        IN_CHARACTER,
        OUT_OF_CHARACTER,
        /** For want of earlier payments. */
        UNSCORED,
        NOT_IN_DOLLARS
    }
}

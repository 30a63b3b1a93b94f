package dev.counterfoil.core.history;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a payment stands to the agent's own history.
 *
 * @param newSize whether it is larger than any counted payment the agent has made; null if no amount was given
 * @param lookAlikeOf the address, known earlier, that the payee resembles
 * @param paidUsd the agent's counted payments to this payee so far
 */
public record Familiarity(
        boolean neverPaid,
        @Nullable Boolean newSize,
        @Nullable Address lookAlikeOf,
        Usd paidUsd) {
    public static final String DEFINITION = "counterfoil.payee.familiarity.v1";

    public Measurement<Familiarity> measured(Instant at, long block) {
        return new Measurement.Measured<>(this, "indexed transfers", at, block, DEFINITION);
    }

    /** The same, once an operator has vouched that the resemblance is innocent. */
    public Familiarity cleared() {
        return new Familiarity(neverPaid, newSize, null, paidUsd);
    }
}

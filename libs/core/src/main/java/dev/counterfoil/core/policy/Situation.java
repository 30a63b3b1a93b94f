package dev.counterfoil.core.policy;

import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.history.Familiarity;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Score;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A proposed payment and everything measured about it.
 *
 * @param payee always with its chain
 * @param now the one reading of the clock that the whole check goes by
 * @param pattern the payment's score against the agent's earlier ones
 * @param paused whether the operator has paused the agent
 */
public record Situation(
        Account payee, Usd amount, Instant now, Facts facts, Measurement<Score> pattern, Index index, boolean paused) {
    /** The seven facts about a payee. */
    public record Facts(PayeeState state, PayeeFlows flows, Measurement<Familiarity> familiarity) {}

    /** How far the index behind an answer reaches. Block and age are null until the chain is first indexed. */
    public record Index(@Nullable Long block, @Nullable Long ageSeconds, Coverage history) {}

    /** What the agent will have paid this payee in all, as far as its indexed history shows. */
    Usd totalToPayee() {
        return facts.familiarity()
                .known()
                .map(Familiarity::paidUsd)
                .orElse(Usd.ZERO)
                .plus(amount);
    }
}

package dev.counterfoil.core.policy;

import dev.counterfoil.core.history.Coverage;
import java.util.function.Function;

/** {@code counterfoil.complete_history}: the agent's look-back period has been indexed. */
public record CompleteHistory() implements Constraint {
    @Override
    public void judge(Situation situation, Function<Window, Usage> usage, Findings findings) {
        Coverage history = situation.index().history();
        if (!history.complete()) {
            String reach = history.since() == null ? "is not indexed yet" : "is indexed only since " + history.since();
            String wait = history.waitSeconds() == null ? "" : "; about " + history.waitSeconds() + " s to go";
            findings.fails("incomplete_history", "the agent's history " + reach + wait);
        }
    }
}

package dev.counterfoil.core.policy;

import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.util.function.Function;

/** {@code counterfoil.new_payee}: a cap on a payment to a payee that the agent has never paid. */
public record NewPayee(Usd maxUsd) implements Constraint {
    public NewPayee {
        Json.required(maxUsd, "max_usd");
    }

    @Override
    public void judge(Situation situation, Function<Window, Usage> usage, Findings findings) {
        if (situation.amount().exceeds(maxUsd)
                && findings.read("familiarity", situation.facts().familiarity())
                        .filter(known -> known.neverPaid())
                        .isPresent()) {
            findings.fails(
                    "new_payee",
                    "the agent has never paid this payee, and $" + situation.amount() + " is above the $" + maxUsd
                            + " allowed for a first payment");
        }
    }
}

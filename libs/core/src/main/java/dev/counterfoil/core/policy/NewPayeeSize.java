package dev.counterfoil.core.policy;

import java.util.function.Function;

/** {@code counterfoil.new_payee_size}: no payment to a never-paid payee that is larger than any the agent has made. */
public record NewPayeeSize() implements Constraint {
    @Override
    public void judge(Situation situation, Function<Window, Usage> usage, Findings findings) {
        findings.read("familiarity", situation.facts().familiarity())
                .filter(known -> known.neverPaid() && Boolean.TRUE.equals(known.newSize()))
                .ifPresent(known -> findings.fails(
                        "new_payee_size",
                        "the agent has never paid this payee, and never sent as much as $" + situation.amount()));
    }
}

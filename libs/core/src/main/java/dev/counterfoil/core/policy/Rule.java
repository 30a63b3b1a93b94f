package dev.counterfoil.core.policy;

import dev.counterfoil.core.value.Usd;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A constraint and what it weighs.
 *
 * @param onUnmeasured the level when something that it needs could not be measured
 * @param floor while the agent's total to the payee, this payment included, stays under it, the rule only logs
 */
public record Rule(Constraint constraint, Level onFail, Level onUnmeasured, Usd floor) {
    void judge(Situation situation, Function<Window, Usage> usage, Consumer<Reason> reasons) {
        constraint.judge(situation, usage, new Constraint.Findings() {
            @Override
            public void fails(String code, String detail) {
                reasons.accept(new Reason(code, weigh(onFail, situation), detail));
            }

            @Override
            public void notMeasured(String what, String why) {
                String detail = what.replace('_', ' ') + " could not be measured: " + why;
                reasons.accept(new Reason(what + "_not_measured", weigh(onUnmeasured, situation), detail));
            }
        });
    }

    private Level weigh(Level level, Situation situation) {
        return floor.exceeds(situation.totalToPayee()) ? level.atMost(Level.LOG) : level;
    }
}

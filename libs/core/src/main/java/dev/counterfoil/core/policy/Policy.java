package dev.counterfoil.core.policy;

import dev.counterfoil.core.value.Usd;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A policy with all that it extends, ready to judge payments. */
public final class Policy {
    private static final Verdict ALLOWED = new Verdict(Level.ALLOW, Level.ALLOW, List.of());
    public static final Reason PAUSED = new Reason("paused", Level.BLOCK, "the operator has paused this agent");

    private final boolean shadow;
    private final List<Rule> rules;
    private final List<Window> windows;

    /** From the policy itself, then its parent, and so on. Only the first one's shadow flag counts. */
    public Policy(List<PolicyVersion> lineage) {
        this.shadow = lineage.get(0).document().shadow();
        this.rules = lineage.stream()
                .flatMap(version -> version.document().constraints().stream())
                .map(Rules::parseOrBlock)
                .toList();
        this.windows = rules.stream()
                .flatMap(rule -> rule.constraint().windows().stream())
                .distinct()
                .toList();
    }

    /** The windows that {@link #judge} needs the usage of. */
    public List<Window> windows() {
        return windows;
    }

    public List<Budget> budgets() {
        return rules.stream()
                .map(Rule::constraint)
                .filter(Budget.class::isInstance)
                .map(Budget.class::cast)
                .toList();
    }

    /** Whether a budget over all that the agent spends blocks, whatever the amount and whatever cannot be measured. */
    public boolean capsSpend() {
        return !shadow
                && rules.stream()
                        .anyMatch(rule -> rule.constraint() instanceof Budget budget
                                && (budget.window().per() == Window.Per.AGENT
                                        || budget.window().per() == Window.Per.OPERATOR)
                                && rule.onFail() == Level.BLOCK
                                && rule.onUnmeasured() == Level.BLOCK
                                && rule.floor().equals(Usd.ZERO));
    }

    /** Asks every rule, so that the verdict has every reason. A pause blocks even in shadow. */
    public Verdict judge(Situation situation, Function<Window, Usage> usage) {
        List<Reason> reasons = new ArrayList<>();
        if (situation.paused()) {
            reasons.add(PAUSED);
        }
        for (Rule rule : rules) {
            rule.judge(situation, usage, reasons::add);
        }
        if (reasons.isEmpty()) {
            return ALLOWED;
        }
        reasons.sort(Comparator.comparing(Reason::level).reversed());
        Set<String> said = new HashSet<>();
        reasons.removeIf(reason -> !said.add(reason.detail()));
        Level worst = reasons.get(0).level();
        return new Verdict(shadow && !situation.paused() ? Level.LOG : worst, worst, reasons);
    }
}

package dev.counterfoil.core.decision;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How an action would be undone, and what must be true for that to work. */
public record ReversalPlan(String steps, List<Precondition> preconditions) {
    public ReversalPlan {
        Texts.required(steps, "steps");
        preconditions = Texts.list(preconditions, "preconditions");
    }

    /** How a fact is compared with a value. */
    public enum Test {
        EQ,
        NE,
        LT,
        LTE,
        GT,
        GTE
    }

    /** Decimals are compared as numbers. Any other text can only be equal or not. */
    public record Precondition(String fact, Test op, String value) {
        public Precondition {
            Texts.required(fact, "fact");
            Json.required(op, "op");
            Texts.required(value, "value");
            if (op != Test.EQ && op != Test.NE && Texts.decimal(value).isEmpty()) {
                throw new InvalidInput("only a decimal can be less or greater").in("value");
            }
        }

        /** A fact that is missing, or is no number where one is meant, holds under no test. */
        boolean holds(Map<String, String> facts) {
            String actual = facts.get(fact);
            Optional<BigDecimal> wanted = Texts.decimal(value);
            if (actual == null || (wanted.isPresent() && Texts.decimal(actual).isEmpty())) {
                return false;
            }
            int order = wanted.map(number -> new BigDecimal(actual).compareTo(number))
                    .orElse(actual.equals(value) ? 0 : 1);
            return switch (op) {
                case EQ -> order == 0;
                case NE -> order != 0;
                case LT -> order < 0;
                case LTE -> order <= 0;
                case GT -> order > 0;
                case GTE -> order >= 0;
            };
        }
    }

    /** Why it does not evaluate against these facts, if it does not. A plan that tests nothing shows nothing. */
    Optional<String> fault(Map<String, String> facts) {
        if (preconditions.isEmpty()) {
            return Optional.of("the plan has no precondition to evaluate");
        }
        return preconditions.stream()
                .filter(precondition -> !precondition.holds(facts))
                .findFirst()
                .map(failed -> "the precondition on " + Json.quotable(failed.fact())
                        + (facts.containsKey(failed.fact()) ? " is false" : " has no fact to evaluate"));
    }
}

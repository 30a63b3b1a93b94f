package dev.counterfoil.core.inputs;

import java.math.BigDecimal;
import java.util.function.Function;

/** The limits that a signal is judged by. */
record Limits(BigDecimal maxAge, BigDecimal tolerancePct, int quorum) {
    static Limits of(Function<Limit, BigDecimal> each) {
        return new Limits(
                each.apply(Limit.MAX_AGE),
                each.apply(Limit.TOLERANCE),
                each.apply(Limit.QUORUM).intValueExact());
    }

    BigDecimal get(Limit limit) {
        return switch (limit) {
            case MAX_AGE -> maxAge;
            case TOLERANCE -> tolerancePct;
            case QUORUM -> BigDecimal.valueOf(quorum);
        };
    }
}

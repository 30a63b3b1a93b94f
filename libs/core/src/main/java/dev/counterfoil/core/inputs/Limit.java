package dev.counterfoil.core.inputs;

import dev.counterfoil.core.table.Row;
import dev.counterfoil.core.value.InvalidInput;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;

/** The three limits of a signal: which values each may take, and which of two is the stricter. */
enum Limit {
    MAX_AGE("max_age_seconds"),
    TOLERANCE("tolerance_pct"),
    QUORUM("quorum");

    static final List<Limit> ALL = List.of(values());

    /** Over 3,000 years, and short enough that a deadline is still a date. */
    private static final BigDecimal LONGEST_AGE = BigDecimal.valueOf(100_000_000_000L);

    private static final BigDecimal LARGEST_QUORUM = BigDecimal.valueOf(1_000_000_000);

    final String column;

    Limit(String column) {
        this.column = column;
    }

    BigDecimal read(Row row, Function<BigDecimal, BigDecimal> check) {
        return this == TOLERANCE ? row.percent(column, check) : row.number(column, check);
    }

    BigDecimal checked(BigDecimal value) {
        if (this == QUORUM) {
            if (value.signum() <= 0 || value.stripTrailingZeros().scale() > 0 || value.compareTo(LARGEST_QUORUM) > 0) {
                throw new InvalidInput("a quorum is a whole number of sources, from 1 to " + LARGEST_QUORUM);
            }
        } else if (value.signum() < 0) {
            throw new InvalidInput("a limit cannot be negative");
        } else if (this == MAX_AGE && value.compareTo(LONGEST_AGE) > 0) {
            throw new InvalidInput("a maximum age is at most " + LONGEST_AGE + " seconds");
        }
        return value;
    }

    BigDecimal stricter(BigDecimal one, BigDecimal other) {
        return this == QUORUM ? one.max(other) : one.min(other);
    }
}

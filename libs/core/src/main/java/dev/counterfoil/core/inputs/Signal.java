package dev.counterfoil.core.inputs;

import dev.counterfoil.core.table.Row;
import dev.counterfoil.core.value.InvalidInput;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of one signal, in their order, and the limits that they give. */
final class Signal {
    /** {@code below} counts from the signal's first line, so that signals which give the same can share it. */
    private record Given(BigDecimal value, int below) {}

    final Name name;
    final List<Observation> observations = new ArrayList<>(1);

    private final Row.Layout layout;
    private final int firstLine;

    /** Shared only once it is full, when it changes no more. */
    private @Nullable Given[] given = new Given[Limit.ALL.size()];

    Signal(Name name, Row first) {
        this.name = name;
        this.layout = first.layout();
        this.firstLine = first.line();
    }

    /** Neighbours mostly give the same limits, and a million copies would keep the collector busy. */
    void shareLimits(Signal other) {
        if (Arrays.equals(given, other.given) && !Arrays.asList(given).contains(null)) {
            given = other.given;
        }
    }

    /** A row may leave a limit out, but not give another. */
    void takeLimits(Row row) {
        for (int i = 0; i < given.length; i++) {
            Limit limit = Limit.ALL.get(i);
            Given earlier = given[i];
            if (!row.has(limit.column)) {
                continue;
            }
            BigDecimal value = limit.read(row, earlier == null ? limit::checked : Function.identity());
            if (earlier == null) {
                given[i] = new Given(value, row.line() - firstLine);
            } else if (earlier.value().compareTo(value) != 0) {
                throw row.blame(
                        limit.column,
                        new InvalidInput("%s gives %s for %s; a signal has one set of limits"
                                .formatted(
                                        layout.place(firstLine + earlier.below()),
                                        Decimals.plain(earlier.value()),
                                        name.text())));
            }
        }
    }

    /** Null if no row gives it. */
    @Nullable
    BigDecimal ownLimit(Limit limit) {
        Given found = given[Limit.ALL.indexOf(limit)];
        return found == null ? null : found.value();
    }

    /**
     * Of the rows' limits and the rules', each the stricter. A shorter maximum age is not stricter: it can take away
     * the votes that disagree, and so move the median.
     */
    Limits limits(@Nullable Limits ruled) {
        return Limits.of(limit -> {
            Given found = given[Limit.ALL.indexOf(limit)];
            BigDecimal own = found == null ? null : found.value();
            if (ruled != null
                    && found != null
                    && limit == Limit.MAX_AGE
                    && found.value().compareTo(ruled.maxAge()) != 0) {
                throw new InvalidInput("the rules give %s for %s; give the same, or leave it out"
                                .formatted(Decimals.plain(ruled.maxAge()), name.text()))
                        .in(layout.place(firstLine + found.below(), limit.column));
            } else if (ruled != null) {
                return own == null ? ruled.get(limit) : limit.stricter(own, ruled.get(limit));
            } else if (own == null) {
                throw new InvalidInput("no row of " + name.text() + " gives this limit, and no rule does")
                        .in(layout.place(firstLine, limit.column));
            }
            return own;
        });
    }
}

package dev.counterfoil.core.policy;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Usd;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads a limit that is given either in dollars or AP2's way, and never guesses its unit. */
public final class Ap2Money {
    private Ap2Money() {}

    /** AP2's units for USD: dollars and cents. */
    enum Unit {
        MAJOR,
        MINOR
    }

    static void requireUsd(@Nullable String currency) {
        if (currency != null && !currency.equals("USD")) {
            throw new InvalidInput("only USD is understood").in("currency");
        }
    }

    /** The limit in {@code FIELD_usd} or else in {@code FIELD}; null if neither is given. */
    static @Nullable Usd either(String field, @Nullable Usd dollars, @Nullable BigDecimal ap2, @Nullable Unit unit) {
        if (ap2 == null) {
            return dollars;
        }
        try {
            if (dollars != null) {
                throw new InvalidInput("give this or " + field + "_usd, not both");
            } else if (unit == null) {
                throw new InvalidInput(
                        "this could be dollars or cents; write " + field + "_usd, or add \"unit\": major or minor");
            } else if (unit == Unit.MINOR && ap2.stripTrailingZeros().scale() > 0) {
                throw new InvalidInput("cents are a whole number; for dollars write " + field + "_usd");
            }
            return Usd.of(unit == Unit.MINOR ? ap2.scaleByPowerOfTen(-2) : ap2);
        } catch (InvalidInput invalid) {
            throw invalid.in(field);
        }
    }
}

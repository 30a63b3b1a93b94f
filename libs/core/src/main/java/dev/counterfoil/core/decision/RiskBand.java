package dev.counterfoil.core.decision;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Usd;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How much an action can cost, least first. */
public enum RiskBand {
    UNDER_10,
    UNDER_100,
    UNDER_1000,
    OVER_1000,
    IRREVERSIBLE;

    /** An unknown band is refused, since ranking it anywhere would be a guess. */
    @JsonCreator
    public static RiskBand parse(String text) {
        return Stream.of(values())
                .filter(band -> band.toString().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new InvalidInput("expected one of " + Arrays.toString(values())));
    }

    /** The least band that these facts allow. */
    public static RiskBand floor(@Nullable Usd amount, @Nullable Boolean reversible) {
        if (Boolean.FALSE.equals(reversible)) {
            return IRREVERSIBLE;
        }
        long dollars = amount == null ? 0 : amount.micros() / 1_000_000;
        return dollars >= 1000 ? OVER_1000 : dollars >= 100 ? UNDER_1000 : dollars >= 10 ? UNDER_100 : UNDER_10;
    }

    public boolean isAtLeast(RiskBand other) {
        return compareTo(other) >= 0;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

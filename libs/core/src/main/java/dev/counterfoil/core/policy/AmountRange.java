package dev.counterfoil.core.policy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Usd;
import java.math.BigDecimal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code payment.amount_range}: one payment's size, both ends included. */
public final class AmountRange implements Constraint {
    private final @Nullable Usd least;
    private final @Nullable Usd most;

    @JsonCreator
    AmountRange(
            @JsonProperty("currency") @Nullable String currency,
            @JsonProperty("min") @Nullable BigDecimal min,
            @JsonProperty("max") @Nullable BigDecimal max,
            @JsonProperty("min_usd") @Nullable Usd minUsd,
            @JsonProperty("max_usd") @Nullable Usd maxUsd) {
        Ap2Money.requireUsd(currency);
        if (currency == null && (min != null || max != null)) {
            throw new InvalidInput(
                    "min and max are AP2's cents and need \"currency\": \"USD\"; for dollars write min_usd and max_usd");
        }
        least = Ap2Money.either("min", minUsd, min, Ap2Money.Unit.MINOR);
        most = Ap2Money.either("max", maxUsd, max, Ap2Money.Unit.MINOR);
        if (least == null && most == null) {
            throw new InvalidInput("give max_usd, min_usd or both");
        } else if (least != null && most != null && least.exceeds(most)) {
            throw new InvalidInput("the minimum is above the maximum");
        }
    }

    @Override
    public void judge(Situation situation, Function<Window, Usage> usage, Findings findings) {
        Usd amount = situation.amount();
        if (most != null && amount.exceeds(most)) {
            findings.fails("amount_out_of_range", "$" + amount + " is above the limit of $" + most + " a payment");
        } else if (least != null && least.exceeds(amount)) {
            findings.fails("amount_out_of_range", "$" + amount + " is below the minimum of $" + least + " a payment");
        }
    }
}

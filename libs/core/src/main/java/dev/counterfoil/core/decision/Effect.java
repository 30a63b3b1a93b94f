package dev.counterfoil.core.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Usd;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an action does.
 *
 * @param amount a decimal, with its {@code currency}; in a claim, the most that the action may move
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Effect(
        String operation,
        String target,
        @Nullable String amount,
        @Nullable String currency) {
    private static final Set<String> DOLLARS = Set.of("USD", "USDC", "USDT", "USDT0", "DAI", "PYUSD");

    public Effect {
        Texts.required(operation, "operation");
        Texts.required(target, "target");
        Texts.optional(currency, "currency");
        if (amount != null
                && Texts.decimal(amount).filter(number -> number.signum() >= 0).isEmpty()) {
            throw new InvalidInput("expected a decimal that is not negative, such as 12.50").in("amount");
        } else if ((amount == null) != (currency == null)) {
            throw new InvalidInput("an amount and its currency go together").in(amount == null ? "amount" : "currency");
        }
    }

    BigDecimal quantity() {
        return amount == null ? BigDecimal.ZERO : new BigDecimal(amount);
    }

    /** Null unless its currency is a dollar. */
    @Nullable
    Usd dollars() {
        return currency != null && DOLLARS.contains(currency.toUpperCase(Locale.ROOT))
                ? Usd.parse(quantity().setScale(6, RoundingMode.UP).toPlainString())
                : null;
    }
}

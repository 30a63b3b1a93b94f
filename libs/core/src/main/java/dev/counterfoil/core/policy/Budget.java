package dev.counterfoil.core.policy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code payment.budget}: what is spent, held and asked for in a window stays within a cap. */
public final class Budget implements Constraint {
    private final Usd cap;
    private final Window window;

    @JsonCreator
    Budget(
            @JsonProperty("max_usd") @Nullable Usd maxUsd,
            @JsonProperty("max") @Nullable BigDecimal max,
            @JsonProperty("unit") Ap2Money.@Nullable Unit unit,
            @JsonProperty("currency") @Nullable String currency,
            @JsonProperty("period") @Nullable String period,
            @JsonProperty("per") Window.@Nullable Per per) {
        Ap2Money.requireUsd(currency);
        if (unit != null && max == null) {
            throw new InvalidInput("it goes with max; max_usd is always in dollars").in("unit");
        }
        cap = Json.required(Ap2Money.either("max", maxUsd, max, unit), "max_usd");
        try {
            window = new Window(
                    Objects.requireNonNullElse(per, Window.Per.AGENT), period == null ? null : Periods.parse(period));
        } catch (InvalidInput invalid) {
            throw invalid.in("period");
        }
    }

    public Usd cap() {
        return cap;
    }

    public Window window() {
        return window;
    }

    @Override
    public List<Window> windows() {
        return List.of(window);
    }

    @Override
    public void judge(Situation situation, Function<Window, Usage> usage, Findings findings) {
        Usage used = usage.apply(window);
        if (used instanceof Usage.Unknown unknown) {
            findings.notMeasured("budget", unknown.why());
        } else if (used instanceof Usage.Known known
                && known.total().plus(situation.amount()).exceeds(cap)) {
            findings.fails(
                    "budget_exceeded",
                    "$" + situation.amount() + " is more than the $" + cap.less(known.total()) + " left of a $" + cap
                            + " budget: $" + known.spent() + " spent" + window.describe() + " and $" + known.held()
                            + " held");
        }
    }
}

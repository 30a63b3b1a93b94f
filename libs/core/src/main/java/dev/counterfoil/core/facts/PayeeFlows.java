package dev.counterfoil.core.facts;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The facts about a payee that are read from its recent transfers. */
public record PayeeFlows(Measurement<Forwarding> forwarding, Measurement<Swaps> swaps, Measurement<Funding> funding) {
    public static PayeeFlows notMeasured(String why) {
        return new PayeeFlows(
                new Measurement.NotMeasured<>(why),
                new Measurement.NotMeasured<>(why),
                new Measurement.NotMeasured<>(why));
    }

    /**
     * Whether most of what it receives leaves again within minutes.
     *
     * @param share of what it received, from 0 to 1; null if it received nothing
     */
    public record Forwarding(
            boolean forwards,
            @Nullable BigDecimal share,
            @Nullable Long medianSeconds) {}

    /**
     * Whether its outflow goes to swap venues.
     *
     * @param share of its outflow, from 0 to 1; null if it sent nothing
     */
    public record Swaps(boolean swaps, @Nullable BigDecimal share, List<Address> venues) {}

    /** Who funds it and where its money exits, largest first. */
    public record Funding(List<Flow> funders, List<Flow> exits) {}

    /** What moved between the payee and one other address. */
    public record Flow(Address address, Usd amountUsd) {}
}

package dev.counterfoil.core.facts;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Measurement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The facts about a payee that are read from chain state, and so can change with any block. */
public record PayeeState(Measurement<Code> code, Measurement<ClaimSelector> claimSelector, Measurement<Freeze> freeze) {
    public static PayeeState notMeasured(String why) {
        return new PayeeState(
                new Measurement.NotMeasured<>(why),
                new Measurement.NotMeasured<>(why),
                new Measurement.NotMeasured<>(why));
    }

    /** What stands at an address. */
    public enum CodeKind {
        PLAIN_KEY,
        CONTRACT,
        DELEGATED
    }

    /**
     * The code that runs when the payee is paid.
     *
     * @param codeHash of the contract, or of an EIP-7702 account's delegate
     */
    public record Code(
            CodeKind kind,
            @Nullable Address delegate,
            @Nullable Bytes32 codeHash,
            boolean sweeper,
            @Nullable String sweeperFamily) {}

    /** Whether the code, or its implementation behind a proxy, has a claim-on-proof function. */
    public record ClaimSelector(boolean exposed, List<String> selectors) {}

    /**
     * Whether an issuer has frozen the payee.
     *
     * @param tokens symbols, from the chain's profile, of the tokens that froze it
     */
    public record Freeze(boolean frozen, List<String> tokens) {}
}

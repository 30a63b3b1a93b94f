package dev.counterfoil.core.blast;

import dev.counterfoil.core.facts.PayeeState.CodeKind;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was read of a wallet at one block. Null units are ones that the token did not give.
 *
 * @param holdings one for every token that a grant names
 */
public record WalletState(Address wallet, Control control, List<Holding> holdings, List<Grant> grants) {
    /**
     * The code that acts for the wallet.
     *
     * @param sweeper null for a contract, and for a delegate that could not be examined
     */
    public record Control(
            CodeKind kind,
            @Nullable Address delegate,
            @Nullable Bytes32 codeHash,
            @Nullable Boolean sweeper,
            @Nullable String sweeperFamily) {}

    public record Holding(Asset asset, @Nullable BigInteger units) {}

    /**
     * An allowance as it stands.
     *
     * @param expiry Permit2's, in Unix seconds
     */
    public record Grant(
            Lead lead, @Nullable BigInteger units, @Nullable Long expiry, CodeKind spenderKind) {
        /** Permit2 honours an allowance through the second of its expiry. */
        boolean isOpen(Instant time) {
            return units != null && units.signum() > 0 && (expiry == null || time.getEpochSecond() <= expiry);
        }
    }
}

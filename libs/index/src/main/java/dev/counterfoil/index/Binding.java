package dev.counterfoil.index;

import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.value.Address;
import org.jspecify.annotations.Nullable;

/**
 * An interval in which a wallet stood in one role to a registration. Its ends are {@linkplain Counterparty#position
 * positions}.
 *
 * @param activeFrom where the wallet's payments become the agent's; null for a holder who has not acted on the token
 * @param until null while it lasts
 */
public record Binding(
        Role role,
        Address wallet,
        long from,
        @Nullable Long activeFrom,
        @Nullable Long until) {
    public enum Role {
        OWNER,
        AGENT_WALLET
    }

    public boolean isInForce() {
        return activeFrom != null && until == null;
    }

    public static long blockOf(long position) {
        return position / Counterparty.position(1, 0);
    }
}

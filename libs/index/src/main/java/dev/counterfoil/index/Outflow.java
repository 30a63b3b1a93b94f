package dev.counterfoil.index;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Dollars that left an enrolled wallet, whether or not they count as a payment.
 *
 * @param nonce of the EIP-3009 authorization that moved them
 */
public record Outflow(
        Bytes32 txHash,
        long block,
        int logIndex,
        Instant time,
        Address from,
        Address to,
        Usd usd,
        @Nullable Bytes32 nonce) {}

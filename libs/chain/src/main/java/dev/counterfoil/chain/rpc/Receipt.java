package dev.counterfoil.chain.rpc;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction did.
 *
 * @param to null if it created a contract
 */
public record Receipt(
        Bytes32 txHash,
        long block,
        Bytes32 blockHash,
        Address from,
        @Nullable Address to,
        boolean succeeded,
        List<Log> logs) {}

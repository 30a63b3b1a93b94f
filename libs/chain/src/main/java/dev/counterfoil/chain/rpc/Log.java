package dev.counterfoil.chain.rpc;

import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hex;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event that a contract emitted.
 *
 * @param data {@code 0x} and lower-case hex digits
 * @param index its position in the block
 * @param time of its block; null unless the node sends it with logs
 */
public record Log(
        Address address,
        List<Bytes32> topics,
        String data,
        long block,
        Bytes32 blockHash,
        Bytes32 txHash,
        long index,
        @Nullable Instant time) {
    public static final Comparator<Log> CHAIN_ORDER =
            Comparator.comparingLong(Log::block).thenComparingLong(Log::index);

    /** Orders the logs of one chain. */
    public long position() {
        return Counterparty.position(block, (int) index);
    }

    public byte[] bytes() {
        return Hex.bytes(data);
    }
}

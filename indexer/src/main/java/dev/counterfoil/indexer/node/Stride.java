package dev.counterfoil.indexer.node;

import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import java.util.function.LongFunction;
import java.util.function.ToIntFunction;

/** How many blocks one kind of scan takes at a time: what the node allows, and fewer where its logs are dense. */
public final class Stride {
    /** Logs enough for one commit, which the follower may have to wait for. */
    public static final int PLENTY = 2000;

    private final Rpc rpc;
    private long dense = Long.MAX_VALUE;

    public Stride(Rpc rpc) {
        this.rpc = rpc;
    }

    public long width() {
        return Math.min(dense, rpc.span());
    }

    /** Calls {@code read} with a width of up to {@code most}, and again with less for as long as that is too much. */
    public <T> T take(long most, LongFunction<T> read, ToIntFunction<T> logs) {
        while (true) {
            long width = Math.min(most, width());
            try {
                T found = read.apply(width);
                int count = logs.applyAsInt(found);
                if (count > PLENTY) {
                    dense = Math.max(1, width * PLENTY / count);
                } else if (count < PLENTY / 2 && width == dense) {
                    dense = width * 2;
                }
                return found;
            } catch (RpcFailure refusal) {
                if (width == 1 || !RpcFailure.is(refusal, Kind.RANGE_TOO_WIDE, Kind.TOO_LARGE)) {
                    throw refusal;
                }
                if (rpc.span() >= width) {
                    dense = width / 2;
                }
            }
        }
    }
}

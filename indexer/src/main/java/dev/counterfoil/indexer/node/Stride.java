package dev.counterfoil.indexer.node;

import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import java.util.function.LongFunction;
import java.util.function.ToIntFunction;

/**
 * How many blocks one kind of scan takes at a time, and how many such ranges at once: what the node allows, and less
 * where logs are dense or the node is holding us back.
 */
public final class Stride {
    /** Logs enough for one commit, which the follower may have to wait for. */
    public static final int PLENTY = 5000;

    private static final int MOST_AT_ONCE = 6;

    private final Rpc rpc;
    private long dense = Long.MAX_VALUE;
    private int atOnce = 1;

    public Stride(Rpc rpc) {
        this.rpc = rpc;
    }

    Rpc rpc() {
        return rpc;
    }

    long width() {
        return Math.min(dense, rpc.span());
    }

    /** Behind a rate limit, more ranges at once would only queue, ahead of whatever is wanted next. */
    int atOnce() {
        return rpc.paced() ? 1 : atOnce;
    }

    /** Calls {@code read} with a width of up to {@code most}, and again with less for as long as that is too much. */
    public <T> T take(long most, LongFunction<T> read, ToIntFunction<T> logs) {
        while (true) {
            long width = Math.min(most, width());
            try {
                T found = read.apply(width);
                served(width, logs.applyAsInt(found));
                return found;
            } catch (RuntimeException failure) {
                narrowOrThrow(width, failure);
            }
        }
    }

    void served(long width, int logs) {
        atOnce = Math.min(MOST_AT_ONCE, atOnce + 1);
        if (logs > PLENTY) {
            dense = Math.max(1, width * PLENTY / logs);
        } else if (logs < PLENTY / 2 && width == dense) {
            dense = width * 2;
        }
    }

    /** Learns from a failure that fewer blocks can cure, and throws any other. */
    void narrowOrThrow(long width, RuntimeException failure) {
        atOnce = 1;
        boolean curable = failure instanceof Crowded
                || RpcFailure.is(failure, RpcFailure.Kind.RANGE_TOO_WIDE, RpcFailure.Kind.TOO_LARGE);
        if (width == 1 || !curable) {
            throw failure;
        }
        if (rpc.span() >= width) {
            long hint = failure instanceof RpcFailure refusal ? refusal.hint().orElse(width) : width;
            dense = Math.min(width / 2, hint);
        }
    }
}

package dev.counterfoil.indexer.node;

import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Blocks whose logs are read one call to a filter, both ends included. Calls block. */
public record Range(Rpc rpc, Priority priority, long from, long to) {
    public Range {
        if (from < 0 || from > to) {
            throw new IllegalArgumentException("blocks " + from + " to " + to + " are no range");
        }
    }

    public long width() {
        return to - from + 1;
    }

    /** A single block with more logs than the node will serve is read from its receipts, so no block stops the index. */
    public List<Log> logs(LogFilter filter) {
        try {
            return logsOnce(filter);
        } catch (RpcFailure failure) {
            if (from < to || failure.kind() != RpcFailure.Kind.TOO_LARGE) {
                throw failure;
            }
            return rpc.logsFromReceipts(filter, from, priority).await().indefinitely();
        }
    }

    public List<Log> logsOnce(LogFilter filter) {
        return rpc.logsOnce(filter, from, to, priority).await().indefinitely();
    }

    /** Reads it whole, or in halves for as long as the answer is too large and there is more than one block. */
    public List<Log> inParts(Function<Range, List<Log>> read) {
        try {
            return read.apply(this);
        } catch (RuntimeException failure) {
            if (from == to || !(failure instanceof Crowded || RpcFailure.is(failure, RpcFailure.Kind.TOO_LARGE))) {
                throw failure;
            }
            long middle = (from + to) / 2;
            return Stream.of(new Range(rpc, priority, from, middle), new Range(rpc, priority, middle + 1, to))
                    .flatMap(half -> half.inParts(read).stream())
                    .toList();
        }
    }
}

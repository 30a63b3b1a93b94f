package dev.counterfoil.indexer.node;

import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import java.util.List;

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

    public List<Log> logs(LogFilter filter) {
        return rpc.logsOnce(filter, from, to, priority).await().indefinitely();
    }
}

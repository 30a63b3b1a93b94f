package dev.counterfoil.chain.rpc;

import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;

/** Reads a range of logs, oldest first, in pieces that the node accepts. */
final class LogScan {
    private final Rpc rpc;
    private final LogFilter filter;
    private final long to;
    private final Priority priority;
    private final List<Log> found = new ArrayList<>();

    private long next;

    /** Narrowed where this filter's logs are dense, which says nothing about the node's span for other filters. */
    private long step;

    LogScan(Rpc rpc, LogFilter filter, long from, long to, Priority priority) {
        this.rpc = rpc;
        this.filter = filter;
        this.to = to;
        this.priority = priority;
        this.next = from;
        this.step = to - from + 1;
    }

    Uni<List<Log>> run() {
        if (next > to) {
            return Uni.createFrom().item(List.of());
        }
        return Multi.createBy()
                .repeating()
                .uni(this::readPiece)
                .whilst(reached -> reached <= to)
                .collect()
                .last()
                .replaceWith(() -> List.copyOf(found));
    }

    private Uni<Long> readPiece() {
        long width = Math.min(Math.min(step, rpc.span()), to - next + 1);
        return rpc.logsOnce(filter, next, next + width - 1, priority)
                .map(logs -> {
                    found.addAll(logs);
                    next += width;
                    step = width + width / 2 + 1;
                    return next;
                })
                .onFailure(failure -> width > 1 && RpcFailure.is(failure, Kind.RANGE_TOO_WIDE, Kind.TOO_LARGE))
                .recoverWithItem(failure -> {
                    step = Limit.below(width, ((RpcFailure) failure).hint());
                    return next;
                });
    }
}

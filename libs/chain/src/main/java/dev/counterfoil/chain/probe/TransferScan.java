package dev.counterfoil.chain.probe;

import static dev.counterfoil.core.facts.PayeeDefinition.SCAN_LOGS;
import static dev.counterfoil.core.facts.PayeeDefinition.SCAN_RANGES;

import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.chain.rpc.RpcFailure.Kind;
import dev.counterfoil.core.value.Address;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One scan of a group's transfers, from the head backwards. A payee leaves it once it has logs enough. */
final class TransferScan {
    /** Refused ones too. Only payees so busy that the group must be split bring a scan near this. */
    private static final int MOST_CALLS = 100;

    private static final int SENDER = 1;
    private static final int RECIPIENT = 2;

    /** All of one payee's transfers from block {@code from} to the head, in no order. */
    static final class Trail {
        final List<Log> logs = new ArrayList<>();
        long from;

        private Trail(long from) {
            this.from = from;
        }
    }

    /** What is left to do for some payees: {@code top} is the newest block that they still lack. */
    private record Work(List<Address> payees, long top, long step, int ranges) {}

    private final Rpc rpc;
    private final LogFilter transfers;
    private final long oldest;
    private final Map<Address, Trail> trails = new HashMap<>();
    private int calls;

    private TransferScan(Rpc rpc, List<Address> tokens, long oldest) {
        this.rpc = rpc;
        this.transfers = LogFilter.of(tokens).topic(0, Set.of(TokenEvent.TRANSFER));
        this.oldest = oldest;
    }

    /** A payee of which not even the head could be read has a trail that starts beyond the head. */
    static Uni<Map<Address, Trail>> run(Rpc rpc, List<Address> tokens, List<Address> payees, long oldest, long head) {
        var scan = new TransferScan(rpc, tokens, oldest);
        payees.forEach(payee -> scan.trails.put(payee, new Trail(head + 1)));
        return scan.read(new Work(payees, head, Long.MAX_VALUE, 0)).replaceWith(scan.trails);
    }

    private Uni<Void> read(Work work) {
        if (work.payees().isEmpty() || work.top() < oldest || work.ranges() == SCAN_RANGES || calls >= MOST_CALLS) {
            return Uni.createFrom().voidItem();
        }
        long width = Math.min(Math.min(work.step(), rpc.span()), work.top() - oldest + 1);
        long from = work.top() - width + 1;
        calls += 2;
        return Groups.each(
                        List.of(SENDER, RECIPIENT),
                        side -> rpc.logsOnce(
                                transfers.party(side, work.payees()), from, work.top(), Priority.BACKGROUND))
                .onItemOrFailure()
                .transformToUni((logs, failure) ->
                        failure == null ? read(keep(work, from, logs)) : afterRefusal(work, width, failure));
    }

    private Work keep(Work work, long from, Map<Integer, List<Log>> bySide) {
        bySide.forEach((side, logs) -> logs.stream()
                .filter(log -> log.topics().size() == 3)
                .forEach(log -> {
                    Trail trail = trails.get(log.topics().get(side).address());
                    if (trail != null) {
                        trail.logs.add(log);
                    }
                }));
        work.payees().forEach(payee -> trail(payee).from = from);
        List<Address> wanting = work.payees().stream()
                .filter(payee -> trail(payee).logs.size() < SCAN_LOGS)
                .toList();
        // Whoever made the ranges narrow may just have left.
        long step = wanting.size() < work.payees().size() ? Long.MAX_VALUE : 4 * (work.top() - from + 1);
        return new Work(wanting, from - 1, step, work.ranges() + 1);
    }

    private Uni<Void> afterRefusal(Work work, long width, Throwable failure) {
        List<Address> payees = work.payees();
        if (width > 1 && RpcFailure.is(failure, Kind.RANGE_TOO_WIDE)) {
            return read(work);
        } else if (RpcFailure.is(failure, Kind.TOO_LARGE, Kind.PRUNED) && width > 1) {
            long hint = ((RpcFailure) failure).hint().orElse(width / 10);
            return read(new Work(payees, work.top(), Math.max(1, Math.min(hint, width / 2)), work.ranges()));
        } else if (RpcFailure.is(failure, Kind.TOO_LARGE) && payees.size() > 1) {
            // A flood in one block at one payee must not end the others' scan.
            int half = payees.size() / 2;
            return read(new Work(payees.subList(0, half), work.top(), 1, work.ranges()))
                    .chain(() -> read(new Work(payees.subList(half, payees.size()), work.top(), 1, work.ranges())));
        }
        return RpcFailure.is(failure, Kind.TOO_LARGE, Kind.PRUNED)
                ? Uni.createFrom().voidItem()
                : Uni.createFrom().failure(failure);
    }

    private Trail trail(Address payee) {
        return Objects.requireNonNull(trails.get(payee));
    }
}

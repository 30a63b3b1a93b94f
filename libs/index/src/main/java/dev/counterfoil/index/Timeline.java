package dev.counterfoil.index;

import dev.counterfoil.core.watch.Habits;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** An agent's transfers and approvals together, in chain order, as its {@link Habits} take them. */
@Singleton
public class Timeline {
    private final Payments payments;
    private final Approvals approvals;

    /**
     * Every event of a stretch of the chain.
     *
     * @param through the position that the next page starts after
     */
    public record Page(List<Transfer> transfers, List<Approvals.Approval> approvals, long through, boolean more) {
        /** Shows each transfer to {@code before} while the habits hold exactly what preceded it. */
        public void feed(Habits habits, Consumer<Transfer> before) {
            int next = 0;
            for (Transfer transfer : transfers) {
                while (next < approvals.size() && approvals.get(next).position() < transfer.position()) {
                    habits.approved(approvals.get(next++).time());
                }
                before.accept(transfer);
                transfer.feed(habits);
            }
            approvals.subList(next, approvals.size()).forEach(approval -> habits.approved(approval.time()));
        }
    }

    Timeline(Payments payments, Approvals approvals) {
        this.payments = payments;
        this.approvals = approvals;
    }

    /** At most {@code limit} of each kind, after a position (-1 to start) and in no block later than {@code lastBlock}. */
    public Uni<Page> page(Agent agent, long chainId, long after, long lastBlock, int limit) {
        return payments.transfers(agent, chainId, after, limit).chain(transfers -> approvals
                .of(agent, chainId, after, limit)
                .map(given -> merge(
                        transfers.stream().filter(it -> it.block() <= lastBlock).toList(),
                        given.stream().filter(it -> it.block() <= lastBlock).toList(),
                        after,
                        limit)));
    }

    /** A full list may have more behind it, so nothing past its end is taken from the other. */
    private static Page merge(List<Transfer> transfers, List<Approvals.Approval> given, long after, int limit) {
        long lastTransfer = last(transfers, Transfer::position, after);
        long lastApproval = last(given, Approvals.Approval::position, after);
        long cut = Math.min(
                transfers.size() == limit ? lastTransfer : Long.MAX_VALUE,
                given.size() == limit ? lastApproval : Long.MAX_VALUE);
        return new Page(
                transfers.stream().filter(it -> it.position() <= cut).toList(),
                given.stream().filter(it -> it.position() <= cut).toList(),
                Math.min(cut, Math.max(lastTransfer, lastApproval)),
                cut != Long.MAX_VALUE);
    }

    private static <T> long last(List<T> events, ToLongFunction<T> position, long otherwise) {
        return events.isEmpty() ? otherwise : position.applyAsLong(events.get(events.size() - 1));
    }
}

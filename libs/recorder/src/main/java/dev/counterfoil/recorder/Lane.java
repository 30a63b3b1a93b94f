package dev.counterfoil.recorder;

import dev.counterfoil.platform.problem.Problem;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/**
 * A group commit. Whatever arrives while a commit is in flight goes into the next, so there is no timer: a lone record
 * waits for one flush, and under load many share it.
 */
public final class Lane<I, R> {
    static final int LARGEST_BATCH = 1000;
    static final int LONGEST_QUEUE = 10_000;

    /** So many are worth a commit at once, even while another waits for the disk. */
    static final int FULL_BATCH = 20;

    private record Waiter<I, R>(I item, UniEmitter<? super R> answer) {}

    private final int mostInFlight;
    private final Function<List<I>, Uni<List<R>>> commit;
    private final Deque<Waiter<I, R>> queue = new ArrayDeque<>();
    private int inFlight;

    Lane(int mostInFlight, Function<List<I>, Uni<List<R>>> commit) {
        this.mostInFlight = mostInFlight;
        this.commit = commit;
    }

    /**
     * Gives the item's answer once its records are durable. Fails with a 503 problem if they may not be, or if the queue
     * is full. Nothing is retried here, since only the caller knows whether a repeat is safe.
     */
    public Uni<R> submit(I item) {
        return Uni.createFrom().emitter(answer -> {
            boolean first = enqueue(new Waiter<>(item, answer));
            Context eventLoop = Vertx.currentContext();
            if (first && eventLoop != null) {
                // Behind the requests that the event loop has already read, so that they join this batch.
                eventLoop.runOnContext(next -> commit(takeBatch(1)));
            } else {
                commit(takeBatch(eventLoop == null ? 1 : FULL_BATCH));
            }
        });
    }

    /** Whether the lane was idle, so that nothing else will start a commit for this waiter. */
    private synchronized boolean enqueue(Waiter<I, R> waiter) {
        if (queue.size() >= LONGEST_QUEUE) {
            throw Problem.Code.OVERLOADED.because(
                    "more answers are waiting to be recorded than the queue holds; try again");
        }
        queue.add(waiter);
        return inFlight == 0 && queue.size() == 1;
    }

    private synchronized List<Waiter<I, R>> landed() {
        inFlight--;
        return takeBatch(1);
    }

    /** Empty unless a commit is due. With none in flight, it is once the queue holds {@code least}. */
    private synchronized List<Waiter<I, R>> takeBatch(int least) {
        if (inFlight == mostInFlight || queue.size() < (inFlight == 0 ? least : FULL_BATCH)) {
            return List.of();
        }
        inFlight++;
        List<Waiter<I, R>> batch = new ArrayList<>(Math.min(queue.size(), LARGEST_BATCH));
        while (!queue.isEmpty() && batch.size() < LARGEST_BATCH) {
            batch.add(queue.remove());
        }
        return batch;
    }

    private void commit(List<Waiter<I, R>> batch) {
        if (batch.isEmpty()) {
            return;
        }
        // The next commit starts before this one's answers go out, so that Postgres works while we write them.
        Uni.createFrom()
                .deferred(() -> commit.apply(batch.stream().map(Waiter::item).toList()))
                .subscribe()
                .with(
                        answers -> {
                            commit(landed());
                            for (int i = 0; i < batch.size(); i++) {
                                batch.get(i).answer().complete(answers.get(i));
                            }
                        },
                        failure -> {
                            commit(landed());
                            batch.forEach(waiter -> waiter.answer().fail(failure));
                        });
    }
}

package dev.counterfoil.recorder;

import dev.counterfoil.platform.problem.Problem;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/**
 * A group commit. Whatever arrives while one commit is in flight goes into the next, so there is no timer: a lone
 * record waits for one flush, and under load many share it.
 */
public final class Lane<I, R> {
    static final int LARGEST_BATCH = 1000;
    static final int LONGEST_QUEUE = 10_000;

    private record Waiter<I, R>(I item, UniEmitter<? super R> answer) {}

    private final Function<List<I>, Uni<List<R>>> commit;
    private final Deque<Waiter<I, R>> queue = new ArrayDeque<>();
    private boolean committing;

    Lane(Function<List<I>, Uni<List<R>>> commit) {
        this.commit = commit;
    }

    /**
     * Gives the item's answer once its records are durable. Fails with a 503 problem if they may not be, or if the queue
     * is full. Nothing is retried here, since only the caller knows whether a repeat is safe.
     */
    public Uni<R> submit(I item) {
        return Uni.createFrom().emitter(answer -> {
            if (enqueue(new Waiter<>(item, answer))) {
                commitNext();
            }
        });
    }

    /** Whether it falls to this caller to start committing. */
    private synchronized boolean enqueue(Waiter<I, R> waiter) {
        if (queue.size() >= LONGEST_QUEUE) {
            throw Problem.Code.OVERLOADED.because(
                    "more answers are waiting to be recorded than the queue holds; try again");
        }
        queue.add(waiter);
        boolean idle = !committing;
        committing = true;
        return idle;
    }

    private synchronized List<Waiter<I, R>> takeBatch() {
        List<Waiter<I, R>> batch = new ArrayList<>(Math.min(queue.size(), LARGEST_BATCH));
        while (!queue.isEmpty() && batch.size() < LARGEST_BATCH) {
            batch.add(queue.remove());
        }
        committing = !batch.isEmpty();
        return batch;
    }

    private void commitNext() {
        List<Waiter<I, R>> batch = takeBatch();
        if (batch.isEmpty()) {
            return;
        }
        // The next commit starts before this one's answers go out, so that Postgres works while we write them.
        Uni.createFrom()
                .deferred(() -> commit.apply(batch.stream().map(Waiter::item).toList()))
                .subscribe()
                .with(
                        answers -> {
                            commitNext();
                            for (int i = 0; i < batch.size(); i++) {
                                batch.get(i).answer().complete(answers.get(i));
                            }
                        },
                        failure -> {
                            commitNext();
                            batch.forEach(waiter -> waiter.answer().fail(failure));
                        });
    }
}

package dev.counterfoil.chain.probe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Gathers those who ask while a reading is in flight into the next one. Nobody joins a reading that has begun, so no
 * answer is older than its question. Its state belongs to the given thread, on which readings must also end.
 */
final class Coalescer<K, V> {
    private static final int MOST_GROUPS_WAITING = 25;

    /**
     * How readings are formed.
     *
     * @param gapMillis the least time from the start of one to the start of the next
     */
    record Shape(int groupSize, int atOnce, LongSupplier gapMillis) {
        Shape(int groupSize, int atOnce) {
            this(groupSize, atOnce, () -> 0);
        }
    }

    private final ScheduledExecutorService thread;
    private final Shape shape;
    private final Function<List<K>, Uni<Map<K, V>>> read;
    private final Map<K, List<UniEmitter<? super V>>> waiting = new LinkedHashMap<>();

    private int inFlight;
    private boolean scheduled;
    private long lastStart = Long.MIN_VALUE;

    Coalescer(ScheduledExecutorService thread, Shape shape, Function<List<K>, Uni<Map<K, V>>> read) {
        this.thread = thread;
        this.shape = shape;
        this.read = read;
    }

    Uni<V> ask(K key) {
        return Uni.createFrom().emitter(asker -> {
            if (thread.isShutdown()) {
                asker.fail(new Unreadable("the server is shutting down"));
            } else {
                thread.execute(() -> admit(key, asker));
            }
        });
    }

    private void admit(K key, UniEmitter<? super V> asker) {
        if (waiting.size() >= shape.groupSize() * MOST_GROUPS_WAITING && !waiting.containsKey(key)) {
            asker.fail(new Unreadable("too many payees are waiting to be measured"));
            return;
        }
        waiting.computeIfAbsent(key, first -> new ArrayList<>()).add(asker);
        schedule();
    }

    private void schedule() {
        if (!scheduled && !waiting.isEmpty() && inFlight < shape.atOnce()) {
            scheduled = true;
            long now = now();
            long start = Math.max(now, lastStart + shape.gapMillis().getAsLong());
            var unused = thread.schedule(this::start, start - now, MILLISECONDS);
        }
    }

    private void start() {
        List<K> keys = waiting.keySet().stream().limit(shape.groupSize()).toList();
        var group = new LinkedHashMap<K, List<UniEmitter<? super V>>>();
        keys.forEach(key -> group.put(key, waiting.remove(key)));
        scheduled = false;
        lastStart = now();
        inFlight++;
        Uni.createFrom()
                .deferred(() -> read.apply(keys))
                .eventually(() -> {
                    inFlight--;
                    schedule();
                })
                .subscribe()
                .with(
                        values -> group.forEach((key, askers) -> askers.forEach(one -> one.complete(values.get(key)))),
                        failure -> group.values().forEach(askers -> askers.forEach(one -> one.fail(failure))));
        schedule();
    }

    private static long now() {
        return System.nanoTime() / 1_000_000;
    }
}

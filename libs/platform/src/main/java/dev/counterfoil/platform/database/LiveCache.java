package dev.counterfoil.platform.database;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.smallrye.mutiny.Uni;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what was read from the database for as long as {@link Notifications} can say that it changed. Concurrent
 * askers share one load, a failure is not remembered, and a drop also discards a load that is in flight, since that may
 * have read the old value.
 */
public final class LiveCache<K, V> {
    private final Notifications notifications;
    private final Function<K, Uni<V>> loader;
    private final Cache<K, CompletableFuture<V>> loads;

    public LiveCache(Notifications notifications, long maximumSize, Function<K, Uni<V>> loader) {
        this.notifications = notifications;
        this.loader = loader;
        this.loads = Caffeine.newBuilder()
                .maximumSize(maximumSize)
                .executor(Runnable::run)
                .build();
        notifications.onGap(this::dropAll);
    }

    public Uni<V> get(K key) {
        if (!notifications.listening()) {
            return Uni.createFrom().deferred(() -> loader.apply(key));
        }
        CompletableFuture<V> load = loads.getIfPresent(key);
        V value = loaded(load);
        // A copy, so that one asker who goes away does not cancel the load for the others.
        return value != null
                ? Uni.createFrom().item(value)
                : Uni.createFrom().completionStage((load == null ? start(key) : load).copy());
    }

    public void drop(K key) {
        loads.invalidate(key);
    }

    /** Drops the entries that match, and every load in flight, whose value cannot be asked yet. */
    public void dropIf(BiPredicate<K, V> stale) {
        loads.asMap().entrySet().removeIf(entry -> {
            V value = loaded(entry.getValue());
            return value == null || stale.test(entry.getKey(), value);
        });
    }

    public void dropAll() {
        loads.invalidateAll();
    }

    private CompletableFuture<V> start(K key) {
        var load = new CompletableFuture<V>();
        CompletableFuture<V> running = loads.asMap().putIfAbsent(key, load);
        if (running != null) {
            return running;
        }
        Uni.createFrom().deferred(() -> loader.apply(key)).subscribe().with(load::complete, failure -> {
            loads.asMap().remove(key, load);
            load.completeExceptionally(failure);
        });
        return load;
    }

    private static <V> @Nullable V loaded(@Nullable CompletableFuture<V> load) {
        return load != null && load.isDone() && !load.isCompletedExceptionally() ? load.join() : null;
    }
}

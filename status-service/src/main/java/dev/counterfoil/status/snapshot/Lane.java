package dev.counterfoil.status.snapshot;

import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Reads the database one thing at a time, so that it never takes more than one connection and one core there. */
public final class Lane implements AutoCloseable {
    /** For a server that has vanished without closing its connections. */
    private static final Duration GRACE = Duration.ofSeconds(60);

    private static final Duration LEAST_REST = Duration.ofSeconds(1);
    private static final Duration MOST_REST = Duration.ofMinutes(10);

    private final Pool pool;
    private final Duration statementTimeout;
    private final int restPerCost;
    private final ExecutorService thread;
    private final AtomicLong backlog = new AtomicLong();

    /** A gauge on this lane rests {@code restPerCost} times as long as its reading takes. */
    public Lane(String name, Pool pool, Duration statementTimeout, int restPerCost) {
        this.restPerCost = restPerCost;
        this.pool = pool;
        this.statementTimeout = statementTimeout;
        this.thread = Executors.newSingleThreadExecutor(work -> {
            var daemon = new Thread(work, name);
            daemon.setDaemon(true);
            return daemon;
        });
    }

    Duration restAfter(Duration cost) {
        return Duration.ofNanos(
                Math.max(LEAST_REST.toNanos(), Math.min(MOST_REST.toNanos(), cost.toNanos() * restPerCost)));
    }

    CompletableFuture<Void> queue(Runnable turn, Duration cost) {
        backlog.addAndGet(cost.toNanos());
        return CompletableFuture.runAsync(turn, thread)
                .whenComplete((done, failure) -> backlog.addAndGet(-cost.toNanos()));
    }

    /** How long all that is queued should take. */
    Duration backlog() {
        return Duration.ofNanos(backlog.get());
    }

    /** Blocks. All the statements see one moment of the database, so what they give adds up. */
    <T> T read(Function<SqlClient, Uni<T>> statements) {
        String settings = """
                set transaction isolation level repeatable read, read only;
                set local max_parallel_workers_per_gather = 0;
                set local jit = off;
                set local statement_timeout =\s""" + statementTimeout.toMillis();
        return Sql.transaction(pool, client -> client.query(settings).execute().chain(() -> statements.apply(client)))
                .await()
                .atMost(statementTimeout.plus(GRACE));
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}

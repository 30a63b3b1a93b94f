package dev.counterfoil.platform.database;

import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.pgclient.PgConnection;
import io.vertx.pgclient.PgConnectOptions;
import java.time.Duration;

/**
 * A connection of its own, for holding advisory locks. A holder that hangs or vanishes is cut off by the server, which
 * frees them. Calls block.
 */
public final class Session implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(5);

    /** Plans are made for each run, since one kept from when the tables were empty would go on to scan them whole. */
    private static final String SETTINGS = """
            set idle_session_timeout = '30s'; set idle_in_transaction_session_timeout = '30s';
            set synchronous_commit = on; set plan_cache_mode = force_custom_plan; set jit = off""";

    private final Vertx vertx;
    private final PgConnection connection;
    private final long keepAlive;
    private volatile boolean lost;

    private Session(Vertx vertx, PgConnection connection) {
        this.vertx = vertx;
        this.connection = connection;
        connection.closeHandler(() -> lost = true);
        this.keepAlive = vertx.setPeriodic(
                KEEP_ALIVE.toMillis(),
                tick -> connection.query("select 1").execute().subscribe().with(alive -> {}, failure -> close()));
    }

    public static Session connect(Vertx vertx, String url) {
        var options = PgConnectOptions.fromUri(url).setCachePreparedStatements(true);
        return new Session(vertx, await(PgConnection.connect(vertx, options).call(connection -> connection
                .query(SETTINGS)
                .execute())));
    }

    /** Waits for the database, though not for ever. */
    public static <T> T await(Uni<T> answer) {
        return answer.await().atMost(PATIENCE);
    }

    public PgConnection connection() {
        return connection;
    }

    /** False while another session holds the lock of that name. */
    public boolean tryLock(String name) {
        return await(Sql.of("select pg_try_advisory_lock(hashtextextended($1, 0))")
                .with(name)
                .one(connection, row -> row.getBoolean(0)));
    }

    public void unlock(String name) {
        await(Sql.of("select pg_advisory_unlock(hashtextextended($1, 0))")
                .with(name)
                .run(connection));
    }

    public boolean isLost() {
        return lost;
    }

    @Override
    public void close() {
        lost = true;
        vertx.cancelTimer(keepAlive);
        connection.close().subscribe().with(closed -> {}, alreadyGone -> {});
    }
}

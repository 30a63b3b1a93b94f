package dev.counterfoil.indexer.store;

import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.pgclient.PgConnection;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.Transaction;
import io.vertx.pgclient.PgConnectOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The right to write one chain: a connection that holds its advisory lock. Every write goes through that connection, so
 * a process that loses the lock has lost the means to write as well. Calls block.
 */
public final class Lease implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(5);

    /**
     * A holder that hangs or vanishes is cut off by the server, which frees the lock. Plans are made for each run, since
     * a plan kept from when the tables were empty would scan them whole once they are not.
     */
    private static final String SETTINGS = """
            set idle_session_timeout = '30s'; set idle_in_transaction_session_timeout = '30s';
            set synchronous_commit = on; set plan_cache_mode = force_custom_plan; set jit = off""";

    private final Vertx vertx;
    private final long keepAlive;
    private final long chainId;
    private final PgConnection connection;

    /** Fair, so that the follower never waits for more than one backfill commit. */
    private final ReentrantLock turn = new ReentrantLock(true);

    private volatile boolean lost;

    private Lease(Vertx vertx, long chainId, PgConnection connection) {
        this.vertx = vertx;
        this.chainId = chainId;
        this.connection = connection;
        connection.closeHandler(() -> lost = true);
        this.keepAlive = vertx.setPeriodic(
                KEEP_ALIVE.toMillis(),
                tick -> connection.query("select 1").execute().subscribe().with(alive -> {}, failure -> close()));
    }

    public static Lease connect(Vertx vertx, String url, long chainId) {
        var options = PgConnectOptions.fromUri(url).setCachePreparedStatements(true);
        return new Lease(
                vertx,
                chainId,
                PgConnection.connect(vertx, options)
                        .call(connection -> connection.query(SETTINGS).execute())
                        .await()
                        .atMost(PATIENCE));
    }

    /** False while another process holds the chain. */
    public boolean tryAcquire() {
        return await(Sql.of("select pg_try_advisory_lock(hashtextextended('counterfoil.index', $1))")
                .with(chainId)
                .one(connection, row -> row.getBoolean(0)));
    }

    public boolean isLost() {
        return lost;
    }

    /** Empty before the first block, and after the index was emptied. */
    public Optional<Cursor> cursor() {
        return read(sql("select * from chain.cursor where chain_id = $1"), Cursor::of).stream()
                .findFirst();
    }

    /** A statement whose $1 is the chain's id. */
    public Sql sql(String text) {
        return Sql.of(text).with(chainId);
    }

    public <T> List<T> read(Sql query, Function<Row, T> reader) {
        turn.lock();
        try {
            return await(query.list(connection, reader));
        } finally {
            turn.unlock();
        }
    }

    /**
     * Runs {@code work} in one transaction. A crash leaves all of it or none, and since each step begins by reading the
     * cursor, a commit whose outcome is unknown needs no repair.
     */
    public void commit(Consumer<Commit> work) {
        turn.lock();
        try {
            Transaction transaction = await(connection.begin());
            var commit = new Commit(chainId, connection);
            work.accept(commit);
            commit.announce();
            await(transaction.commit());
        } catch (RuntimeException failure) {
            // Hanging up rolls back, whatever state the connection is in, and gives another replica its chance.
            close();
            throw failure;
        } finally {
            turn.unlock();
        }
    }

    /** Waits for the database, though not for ever. */
    static <T> T await(Uni<T> answer) {
        return answer.await().atMost(PATIENCE);
    }

    @Override
    public void close() {
        lost = true;
        vertx.cancelTimer(keepAlive);
        connection.close().subscribe().with(closed -> {}, alreadyGone -> {});
    }
}

package dev.counterfoil.indexer.store;

import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.pgclient.PgConnection;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.Transaction;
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
    private final long chainId;
    private final Session session;
    private final PgConnection connection;

    /** Fair, so that the follower never waits for more than one backfill commit. */
    private final ReentrantLock turn = new ReentrantLock(true);

    private Lease(long chainId, Session session) {
        this.chainId = chainId;
        this.session = session;
        this.connection = session.connection();
    }

    public static Lease connect(Vertx vertx, String url, long chainId) {
        return new Lease(chainId, Session.connect(vertx, url));
    }

    /** False while another process holds the chain. Whoever gets it makes the tables again if they were dropped. */
    public boolean tryAcquire() {
        boolean held = session.tryLock("counterfoil.index." + chainId);
        if (held) {
            read(Sql.of("select maintenance.create_chain_schema()"), row -> row);
        }
        return held;
    }

    public boolean isLost() {
        return session.isLost();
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
            return Session.await(query.list(connection, reader));
        } catch (RuntimeException failure) {
            // The tables may have been dropped, which only a new lease mends.
            close();
            throw failure;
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
            // Closing takes a moment, and a commit begun meanwhile would end the failed one's transaction by keeping
            // it.
            if (isLost()) {
                throw new Overtaken("the right to write the chain was lost");
            }
            Transaction transaction = Session.await(connection.begin());
            var commit = new Commit(chainId, connection);
            work.accept(commit);
            commit.announce();
            Session.await(transaction.commit());
        } catch (RuntimeException failure) {
            // Hanging up rolls back, whatever state the connection is in, and gives another replica its chance.
            close();
            throw failure;
        } finally {
            turn.unlock();
        }
    }

    @Override
    public void close() {
        session.close();
    }
}

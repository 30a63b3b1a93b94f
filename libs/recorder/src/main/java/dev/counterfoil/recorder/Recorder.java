package dev.counterfoil.recorder;

import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.worker.Worker;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Function;

/**
 * The one way in for verdicts and provable edits. Whatever it hands back has been committed with
 * {@code synchronous_commit} on; if that is not certain, the caller gets a 503 problem instead.
 */
@RegisterForReflection(targets = Envelope.class)
public final class Recorder implements AutoCloseable {
    private final RecordIds ids = new RecordIds();
    private final Commits commits;
    private final Worker partitions;

    /** A recorder for the service that owns the table {@code ledger.WRITER_record}. */
    public Recorder(String writer, Pool pool, Vertx vertx, MeterRegistry metrics) {
        this.commits = new Commits(pool, writer, metrics);
        this.partitions = new Worker(
                vertx, "Adding record partitions", Duration.ofHours(1), () -> Sql.of("select ledger.add_partitions()")
                        .run(pool));
        partitions.wake();
    }

    public UUID newId(Instant now) {
        return ids.next(now);
    }

    /** A lane for answers that are already decided. Two commits may be in flight, so that one works while one flushes. */
    public <R> Lane<Outcome<R>, R> lane() {
        return new Lane<>(2, commits::records);
    }

    /** A lane for answers that must be decided inside the transaction. Waiting for its locks delays no other lane. */
    public <I, R> Lane<I, R> lane(Step<I, R> step) {
        return new Lane<>(1, items -> commits.step(step, items));
    }

    /** Runs one edit in a transaction of its own, so that it may refuse by failing. */
    public <R> Uni<R> edit(Function<SqlClient, Uni<Outcome<R>>> work) {
        return commits.edit(work);
    }

    @Override
    public void close() {
        partitions.close();
    }
}

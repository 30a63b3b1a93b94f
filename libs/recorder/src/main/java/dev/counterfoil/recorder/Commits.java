package dev.counterfoil.recorder;

import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import io.vertx.mutiny.sqlclient.SqlConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** The commit protocol: records, their new parts and one inbox row become durable together, or none does. */
final class Commits {
    private static final Logger LOG = Logger.getLogger(Commits.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Pool pool;
    private final RecordTables tables;
    private final DistributionSummary sizes;

    Commits(Pool pool, String writer, MeterRegistry metrics) {
        this.pool = pool;
        this.tables = new RecordTables(writer);
        this.sizes = DistributionSummary.builder("counterfoil.recorder.commit.records")
                .description("Records in each commit")
                .tag("writer", writer)
                .register(metrics);
    }

    /** With nothing else to do, the one statement is its own transaction: one round trip. */
    <R> Uni<List<R>> records(List<Outcome<R>> outcomes) {
        return answer(write(pool, outcomes, List.of()));
    }

    /**
     * Two round trips, so that the step's locks are soon free: BEGIN goes with its first read, and COMMIT with the one
     * statement that makes every write. If that statement fails, there is nothing for COMMIT to keep.
     */
    <I, R> Uni<List<R>> step(Step<I, R> step, List<I> items) {
        return answer(pool.withConnection(connection -> {
            Uni<Step.Result<R>> deciding = Uni.createFrom().deferred(() -> step.run(connection, items));
            return Uni.combine()
                    .all()
                    .unis(send(connection, "begin"), deciding)
                    .with((begun, decided) -> decided)
                    .chain(decided -> Uni.combine()
                            .all()
                            .unis(write(connection, decided.outcomes(), decided.writes()), send(connection, "commit"))
                            .with((outcomes, committed) -> outcomes))
                    .onFailure()
                    .call(() -> send(connection, "rollback"));
        }));
    }

    /** An edit makes its own writes, so COMMIT waits until its record is known to be written. */
    <R> Uni<R> edit(Function<SqlClient, Uni<Outcome<R>>> work) {
        return answer(Sql.transaction(pool, transaction -> work.apply(transaction)
                        .chain(outcome -> write(transaction, List.of(outcome), List.of()))))
                .map(answers -> answers.get(0));
    }

    private <R> Uni<List<R>> answer(Uni<List<Outcome<R>>> committing) {
        // Until COMMIT is sent, a failure or a crash leaves nothing: neither the work nor its records.
        return committing
                .ifNoItem()
                .after(PATIENCE)
                .fail()
                // Once COMMIT is sent, a lost connection or a timeout means the outcome is unknown: the records may
                // be there, with their holds. Nobody is answered, so a record may lack an answer, never the reverse.
                .onFailure(failure -> !(failure instanceof Problem || failure instanceof IllegalArgumentException))
                .transform(Commits::notRecorded)
                // Postgres has flushed the commit. Only now are parts known to be there, and answers free to leave.
                .map(this::committed);
    }

    private <R> Uni<List<Outcome<R>>> write(SqlClient client, List<Outcome<R>> outcomes, List<Sql> alongside) {
        List<Entry> entries = new ArrayList<>(outcomes.size());
        outcomes.forEach(outcome -> entries.addAll(outcome.entries()));
        if (entries.isEmpty()) {
            return Uni.createFrom().item(outcomes);
        }
        return tables.inserting(entries, alongside).run(client).replaceWith(outcomes);
    }

    private static Uni<?> send(SqlConnection connection, String command) {
        return connection.query(command).execute();
    }

    private <R> List<R> committed(List<Outcome<R>> outcomes) {
        int records = 0;
        for (Outcome<R> outcome : outcomes) {
            for (Entry entry : outcome.entries()) {
                entry.parts.forEach(Part::markStored);
                records++;
            }
        }
        sizes.record(records);
        return outcomes.stream().map(Outcome::answer).toList();
    }

    private static Problem notRecorded(Throwable failure) {
        LOG.warnf("A commit failed or its outcome is unknown: %s", failure);
        return Problem.Code.UNAVAILABLE.because(
                "the answer could not be recorded, so it is not given; try again, under the same Idempotency-Key if you sent one");
    }
}

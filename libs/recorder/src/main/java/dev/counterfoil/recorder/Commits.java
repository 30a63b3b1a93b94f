package dev.counterfoil.recorder;

import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** The commit protocol: records, their new parts and one inbox row become durable together, or none does. */
final class Commits {
    private static final Logger LOG = Logger.getLogger(Commits.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Pool pool;
    private final String insert;
    private final DistributionSummary sizes;

    Commits(Pool pool, String writer, MeterRegistry metrics) {
        this.pool = pool;
        this.insert = """
                with parts as (
                    insert into ledger.part select * from unnest($1::bytea[], $2::bytea[]) on conflict do nothing
                ), records as (
                    insert into ledger.WRITER_record (writer, id, operator_id, kind, version, subject, tag, body)
                    select 'WRITER', *
                    from unnest($3::uuid[], $4::bigint[], $5::text[], $6::int[], $7::text[], $8::text[], $9::bytea[])
                )
                insert into ledger.inbox (ids, digests) values ($10, $11)
                """.replace("WRITER", writer);
        this.sizes = DistributionSummary.builder("counterfoil.recorder.commit.records")
                .description("Records in each commit")
                .tag("writer", writer)
                .register(metrics);
    }

    /** With nothing else to write, the one statement is its own transaction, which saves two round trips. */
    <R> Uni<List<R>> commit(List<Outcome<R>> outcomes) {
        return answer(write(pool, outcomes));
    }

    <R> Uni<List<R>> commit(Function<SqlClient, Uni<List<Outcome<R>>>> work) {
        // Until COMMIT is sent, a failure or a crash leaves nothing: neither the work nor its records.
        return answer(Sql.transaction(
                pool, transaction -> work.apply(transaction).chain(outcomes -> write(transaction, outcomes))));
    }

    private <R> Uni<List<R>> answer(Uni<List<Outcome<R>>> committing) {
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

    private <R> Uni<List<Outcome<R>>> write(SqlClient client, List<Outcome<R>> outcomes) {
        List<Entry> entries =
                outcomes.stream().flatMap(outcome -> outcome.entries().stream()).toList();
        if (entries.isEmpty()) {
            return Uni.createFrom().item(outcomes);
        }
        // Sorted, so that two replicas storing the same parts cannot deadlock.
        List<Part> parts = entries.stream()
                .flatMap(entry -> entry.parts.stream())
                .filter(part -> !part.stored())
                .distinct()
                .sorted(Comparator.comparing(Part::digest, Arrays::compare))
                .toList();
        var ids = ByteBuffer.allocate(16 * entries.size());
        var digests = ByteBuffer.allocate(32 * entries.size());
        for (Entry entry : entries) {
            ids.putLong(entry.id.getMostSignificantBits()).putLong(entry.id.getLeastSignificantBits());
            digests.put(entry.digest);
        }
        return Sql.of(insert)
                .column(parts, Part::digest)
                .column(parts, Part::body)
                .column(entries, entry -> entry.id)
                .column(entries, entry -> entry.filing.operator())
                .column(entries, entry -> entry.kind.name())
                .column(entries, entry -> entry.kind.version())
                .column(entries, entry -> entry.filing.subject())
                .column(entries, entry -> entry.filing.tag())
                .column(entries, entry -> entry.body)
                .with(ids.array(), digests.array())
                .run(client)
                .replaceWith(outcomes);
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

package dev.counterfoil.proxy.calls;

import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads calls and their outcomes back from their records. */
@Singleton
public class CallReader {
    private static final String NEWEST = """
            select c.body from gate.agent a cross join lateral (
                select id, body from ledger.proxy_record
                where operator_id = $1 and subject = 'call:' || a.id and id < $3 order by id desc limit $4) c
            where a.operator_id = $1 and a.name = coalesce($2, a.name) order by c.id desc limit $4""";

    /** A batch is written after its calls began, and before they are older than a brief call can be. */
    private static final String OUTCOMES = """
            select distinct on (r.id) r.body from unnest($2::uuid[], $3::uuid[], $4::uuid[]) c(id, earliest, latest) cross join lateral (
                (select id, body from ledger.proxy_record
                 where operator_id = $1 and subject = $5 and id >= c.earliest and id < c.latest
                   and position(convert_to(c.id::text, 'UTF8') in body) > 0 order by id limit 1)
                union all
                select id, body from ledger.proxy_record where operator_id = $1 and subject = $5 || ':' || c.id) r""";

    private final Pool pool;

    CallReader(Pool pool) {
        this.pool = pool;
    }

    /** Of all the operator's agents, unless one is named. */
    public Uni<List<Envelope<Call>>> newest(long operator, @Nullable String agent, UUID before, int limit) {
        return Sql.of(NEWEST).with(operator, agent, before, limit).listPlannedAfresh(pool, CallReader::call);
    }

    Uni<List<Envelope<Call>>> one(long operator, UUID id) {
        return Sql.of(
                        "select body from ledger.proxy_record where id = $2 and operator_id = $1 and subject like 'call:%'")
                .with(operator, id)
                .list(pool, CallReader::call);
    }

    /** By call. One that is still open has none, and nor has one whose process died. */
    Uni<Map<UUID, Ending>> outcomes(long operator, List<UUID> calls) {
        return Sql.of(OUTCOMES)
                .with(operator, calls)
                .column(calls, id -> RecordIds.first(RecordIds.time(id)))
                .column(calls, id -> RecordIds.first(RecordIds.time(id).plus(CallLog.BRIEF)))
                .with(CallLog.OUTCOMES)
                .listPlannedAfresh(pool, row -> Envelope.read(Sql.bytes(row, "body"), Ending.Batch.class)
                        .content())
                .map(batches -> batches.stream()
                        .flatMap(batch -> batch.outcomes().stream())
                        .collect(Collectors.toMap(Ending::call, ending -> ending, (first, again) -> first)));
    }

    private static Envelope<Call> call(Row row) {
        return Envelope.read(Sql.bytes(row, "body"), Call.class);
    }
}

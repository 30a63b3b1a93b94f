package dev.counterfoil.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.level.AgentRecord;
import dev.counterfoil.core.record.Observation;
import dev.counterfoil.core.record.Observation.Handshake;
import dev.counterfoil.core.record.Probe;
import dev.counterfoil.core.record.ProbeState;
import dev.counterfoil.core.record.RegistrationFile;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.platform.database.Sql;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what the record probe has found behind registrations' URIs. */
@Singleton
@RegisterForReflection(targets = RegistrationFile.class, ignoreNested = false)
public class AgentRecords {
    /** For each token a row for its document, with no position, and then one for each endpoint that is asked. */
    private static final String READ = """
            select r.token_id, r.block registered_at, c.block, c.fresh_at, part.*
            from chain.cursor c, unnest($2::numeric[]) chosen
            cross join lateral (select * from chain.registration where chain_id = $1 and token_id = chosen limit 1) r
            left join lateral (select * from finding.probe where hash = r.uri_hash and kind = 'document' limit 1) d on true
            cross join lateral (
                select null::integer as position,
                       (select substring(value for $3) from chain.registry_event
                        where r.uri_hash is not null and chain_id = $1 and block = r.uri_block
                          and log_index = r.uri_log_index) uri,
                       (select reading from finding.content where hash = d.content_hash) reading,
                       d.asked_at, d.state, d.reason, d.shown_at, d.shown_state, d.shown_reason, d.handshake
                union all
                select l.position, null, null,
                       e.asked_at, e.state, e.reason, e.shown_at, e.shown_state, e.shown_reason, e.handshake
                from finding.listing l
                left join lateral (select * from finding.probe where hash = l.endpoint_hash and kind = l.kind limit 1) e on true
                where l.content_hash = d.content_hash) part
            where c.chain_id = $1
            order by part.position nulls first""";

    private static final int LONGEST_UTF8 = 4;

    private final Pool pool;

    AgentRecords(Pool pool) {
        this.pool = pool;
    }

    /** By token id, for those of these distinct tokens that exist. */
    public Uni<Map<BigInteger, AgentRecord>> of(long chainId, Collection<BigInteger> tokenIds) {
        return Sql.of(READ)
                .with(chainId, tokenIds, LONGEST_UTF8 * Untrusted.LONGEST)
                .listPlannedAfresh(pool, row -> row)
                .map(rows -> rows.stream()
                        .collect(Collectors.groupingBy(
                                row -> Columns.whole(row, "token_id"),
                                Collectors.collectingAndThen(Collectors.toList(), AgentRecords::record))));
    }

    private static AgentRecord record(List<Row> rows) {
        Row document = rows.get(0);
        List<Row> endpoints = rows.subList(1, rows.size());
        Map<Integer, Probe> probes = new HashMap<>();
        for (Row endpoint : endpoints) {
            Probe probe = probe(endpoint);
            if (probe != null) {
                probes.put(endpoint.getInteger("position"), probe);
            }
        }
        byte[] uri = Sql.nullable(document, "uri", Sql::bytes);
        byte[] reading = Sql.nullable(document, "reading", Sql::bytes);
        return new AgentRecord(
                document.getLong("registered_at"),
                document.getLong("block"),
                Sql.time(document, "fresh_at"),
                uri == null ? null : new Untrusted("erc8004.registration.uri", new String(uri, UTF_8)),
                probe(document),
                reading == null ? null : Json.read(reading, RegistrationFile.class),
                endpoints.stream().map(row -> row.getInteger("position")).toList(),
                probes);
    }

    /** From the columns of {@code finding.probe}; null if it was never asked. */
    public static @Nullable Probe probe(Row row) {
        if (row.getValue("asked_at") == null) {
            return null;
        }
        var last = new Probe.Try(
                Observation.of(Columns.constant(row, "state", ProbeState.class), row.getString("reason")),
                Sql.time(row, "asked_at"));
        if (row.getValue("shown_at") == null) {
            return new Probe(last, null);
        }
        var shown = new Probe.Try(
                new Observation(
                        Columns.constant(row, "shown_state", ProbeState.class),
                        row.getString("shown_reason"),
                        row.getValue("handshake") == null ? null : Columns.constant(row, "handshake", Handshake.class)),
                Sql.time(row, "shown_at"));
        return new Probe(last.observation().state().showsSomething() ? shown : last, shown);
    }
}

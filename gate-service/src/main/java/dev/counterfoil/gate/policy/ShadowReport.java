package dev.counterfoil.gate.policy;

import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * What a policy let through in its latest time in shadow, and would otherwise have stopped.
 *
 * @param reasons how many of those checks had each reason at warn or block
 * @param newest the ids of the newest of those checks
 * @param complete false if there were more than the newest 100,000, which are the ones counted
 */
public record ShadowReport(
        Instant since,
        long wouldBlock,
        long wouldWarn,
        Map<String, Long> reasons,
        List<UUID> newest,
        boolean complete) {
    private static final int COUNTED = 100_000;

    /** The tag on the record of a check that this policy's shadow softened. */
    public static String tag(String policy) {
        return "shadow:" + policy;
    }

    /** Empty if the policy has never been in shadow. */
    static Uni<Optional<ShadowReport>> of(SqlClient client, long operator, String name) {
        return Sql.of("""
                        with versions as (select * from gate.policy where operator_id = $1 and name = $2)
                        select created_at from versions
                        where shadow and version > (
                            select coalesce(max(version), 0) from versions
                            where not shadow and version < (select max(version) from versions where shadow))
                        order by version limit 1""")
                .with(operator, name)
                .first(client, row -> Sql.time(row, "created_at"))
                .chain(since -> since.isEmpty()
                        ? Uni.createFrom().item(Optional.empty())
                        : since(client, operator, name, since.get()).map(Optional::of));
    }

    private static Uni<ShadowReport> since(SqlClient client, long operator, String name, Instant since) {
        return Sql.of("""
                        with checks as materialized (
                            select id, convert_from(body, 'UTF8')::jsonb -> 'content' content from ledger.gate_record
                            where operator_id = $1 and tag = $2 and id >= $3 order by id desc limit $4)
                        select count(*) filter (where content ->> 'would_be' = 'block') would_block,
                               count(*) filter (where content ->> 'would_be' = 'warn') would_warn,
                               array(select id from checks order by id desc limit 20) newest,
                               (select coalesce(jsonb_object_agg(code, count), '{}') from (
                                    select reason ->> 'code' code, count(distinct id)
                                    from checks, jsonb_array_elements(content -> 'reasons') reason
                                    where reason ->> 'level' <> 'log' group by 1) counted) reasons
                        from checks""")
                .with(operator, tag(name), RecordIds.first(since), COUNTED)
                .one(client, row -> report(since, row));
    }

    private static ShadowReport report(Instant since, Row row) {
        long wouldBlock = row.getLong("would_block");
        long wouldWarn = row.getLong("would_warn");
        var reasons = row.getJsonObject("reasons");
        return new ShadowReport(
                since,
                wouldBlock,
                wouldWarn,
                reasons.fieldNames().stream().collect(Collectors.toMap(code -> code, reasons::getLong)),
                List.of(row.getArrayOfUUIDs("newest")),
                wouldBlock + wouldWarn < COUNTED);
    }
}

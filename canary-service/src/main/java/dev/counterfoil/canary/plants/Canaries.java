package dev.counterfoil.canary.plants;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.canary.fires.FireLog;
import dev.counterfoil.canary.sweep.Sweep;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.canary.PublicPart;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads an operator's canaries. Another operator's is the same as none. Calls block. */
@Singleton
class Canaries {
    private static final int NEWEST = 100;
    private static final String PLANTS =
            "select p.*, a.name agent from canary.plant p left join gate.agent a on a.id = p.pause_agent_id where p.operator_id = $1 and ";
    private static final String WATCHES = """
            select p.id, c.chain_id, w.since_block, w.read_to, w.checked_at, s.trouble
            from canary.payee p cross join unnest($2::bigint[]) c(chain_id)
            left join canary.watch w on w.plant_id = p.id and w.chain_id = c.chain_id
            left join canary.sweep s on s.chain_id = c.chain_id
            where p.id = any($1) order by c.chain_id""";

    private final Pool pool;
    private final FireLog log;
    private final Chains chains;
    private final Sweep sweep;

    Canaries(Pool pool, FireLog log, Chains chains, Sweep sweep) {
        this.pool = pool;
        this.log = log;
        this.chains = chains;
        this.sweep = sweep;
    }

    /** Those in use that share any of these public parts. */
    static Sql matching(long operator, PublicPart part) {
        return Sql.of(PLANTS + "p.retired_at is null and (p.address = $2 or p.sha256 = $3 or p.name = $4)")
                .with(
                        operator,
                        part.address(),
                        part.sha256() == null ? null : part.sha256().text(),
                        part.name());
    }

    UUID find(long operator, PublicPart part) {
        return await(matching(operator, part).first(pool, row -> row.getUUID("id")))
                .orElseThrow(Canaries::unknown);
    }

    Row row(long operator, UUID id) {
        return await(Sql.of(PLANTS + "p.id = $2").with(operator, id).first(pool, row -> row))
                .orElseThrow(Canaries::unknown);
    }

    Canary show(long operator, UUID id) {
        return Canary.of(
                row(operator, id),
                watches(List.of(id)).getOrDefault(id, List.of()),
                await(log.read(operator, id, FireLog.FIRE, null, NEWEST)),
                await(log.read(operator, id, FireLog.NOISE, null, NEWEST)));
    }

    /** Oldest first. */
    List<Canary> list(long operator, @Nullable UUID after, int limit) {
        List<Row> rows = await(Sql.of(PLANTS + "p.id > $2 order by p.id limit $3")
                .with(operator, Objects.requireNonNullElse(after, new UUID(0, 0)), limit)
                .list(pool, row -> row));
        var watches = watches(rows.stream().map(row -> row.getUUID("id")).toList());
        return rows.stream()
                .map(row -> Canary.of(row, watches.getOrDefault(row.getUUID("id"), List.of()), null, null))
                .toList();
    }

    private Map<UUID, List<Canary.OnChain>> watches(List<UUID> ids) {
        return await(Sql.of(WATCHES)
                        .with(ids)
                        .column(chains.all(), chain -> chain.profile().id())
                        .list(pool, row -> row))
                .stream()
                .collect(Collectors.groupingBy(
                        row -> row.getUUID("id"), Collectors.mapping(this::onChain, Collectors.toList())));
    }

    private Canary.OnChain onChain(Row row) {
        Instant checked = Sql.nullable(row, "checked_at", Sql::time);
        String notChecked = row.getString("trouble");
        if (notChecked == null
                && (checked == null || checked.plus(sweep.patience()).isBefore(Instant.now()))) {
            notChecked = "no sweep has lately read it up to the newest block";
        }
        return new Canary.OnChain(
                row.getLong("chain_id"), row.getLong("since_block"), row.getLong("read_to"), checked, notChecked);
    }

    private static Problem unknown() {
        return Code.NOT_FOUND.because("you have no such canary");
    }
}

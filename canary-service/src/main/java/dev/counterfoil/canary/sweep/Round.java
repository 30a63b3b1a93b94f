package dev.counterfoil.canary.sweep;

import dev.counterfoil.canary.fires.Fires;
import dev.counterfoil.canary.fires.Touch;
import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.core.canary.AccountState;
import dev.counterfoil.core.canary.Baseline;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One pass over every canary's address on one chain, a group at a time. */
final class Round {
    /** Nodes take about a thousand addresses in one filter. */
    private static final int GROUP = 1000;

    private static final String NEXT = """
            select p.id, p.address, w.since_block, w.nonce, w.wei, w.code_hash, w.read_to
            from canary.payee p left join canary.watch w on w.plant_id = p.id and w.chain_id = $1
            where p.id > $2 order by p.id limit $3""";

    private static final String ADVANCE = """
            update canary.watch w
            set nonce = now.nonce, wei = now.wei, read_to = greatest(least(w.read_to, $2), $3), checked_at = coalesce($4, w.checked_at)
            from unnest($5::uuid[], $6::bigint[], $7::numeric[]) now(plant_id, nonce, wei)
            where w.chain_id = $1 and w.plant_id = now.plant_id""";

    private final Pool pool;
    private final Fires fires;
    private final Chain chain;
    private final long chainId;
    private boolean behind;
    private long lowestRead = Long.MAX_VALUE;
    private @Nullable RpcFailure trouble;

    private record Watched(UUID plant, Address address, long since, Baseline baseline, long readTo) {
        static Watched of(Row row) {
            return new Watched(
                    row.getUUID("id"),
                    Sql.address(row, "address"),
                    row.getLong("since_block"),
                    new Baseline(
                            row.getLong("nonce"),
                            row.getBigDecimal("wei").toBigInteger(),
                            Sql.nullable(row, "code_hash", Sql::word)),
                    row.getLong("read_to"));
        }

        AccountState in(Lookout reading) {
            return Objects.requireNonNull(reading.states.get(address));
        }

        /** A node that is behind the baseline shows the past, which is no change. */
        boolean isShownBy(Lookout reading) {
            return reading.head.number() >= since;
        }

        Baseline after(Lookout reading) {
            return isShownBy(reading) ? baseline.after(in(reading)) : baseline;
        }
    }

    Round(Pool pool, Fires fires, Chain chain) {
        this.pool = pool;
        this.fires = fires;
        this.chain = chain;
        this.chainId = chain.profile().id();
    }

    /** Whether every log was read up to the head. The node is asked even if nothing is planted, which hides that too. */
    boolean run() {
        Lookout.head(chain);
        for (List<Row> rows = after(new UUID(0, 0));
                !rows.isEmpty();
                rows = after(rows.get(rows.size() - 1).getUUID("id"))) {
            Map<Boolean, List<Row>> known =
                    rows.stream().collect(Collectors.groupingBy(row -> row.getLong("read_to") != null));
            List<Watched> group = known.getOrDefault(true, List.of()).stream()
                    .map(Watched::of)
                    .toList();
            if (!group.isEmpty()) {
                compare(group);
            }
            known.getOrDefault(false, List.of()).forEach(this::begin);
        }
        if (trouble != null) {
            throw trouble;
        }
        Session.await(Sql.of("delete from canary.seen where chain_id = $1 and noise_block < $2")
                .with(chainId, lowestRead - 2 * Lookout.readAgain(chain))
                .run(pool));
        return !behind;
    }

    private List<Row> after(UUID plant) {
        return Session.await(Sql.of(NEXT).with(chainId, plant, GROUP).listPlannedAfresh(pool, row -> row));
    }

    /** For a canary that was planted before this chain was followed. */
    private void begin(Row plant) {
        Session.await(
                Baselines.read(List.of(chain), Sql.address(plant, "address")).store(pool, plant.getUUID("id")));
    }

    /** A change of state fires even if the logs cannot be read. */
    private void compare(List<Watched> group) {
        var reading = new Lookout(
                chain, group.stream().map(Watched::address).distinct().toList());
        try {
            reading.scan(group.stream().mapToLong(Watched::readTo).min().orElseThrow());
        } catch (RpcFailure failure) {
            trouble = failure;
        }
        long head = reading.head.number();
        behind |= reading.readTo() < head;
        lowestRead = Math.min(lowestRead, reading.readTo());
        List<Touch> touches = group.stream()
                .map(each -> touch(each, reading))
                .filter(touch -> !touch.sightings().isEmpty())
                .toList();
        Sql advance = Sql.of(ADVANCE)
                .with(chainId, head, reading.readTo(), reading.readTo() == head ? reading.began : null)
                .column(group, Watched::plant)
                .column(group, each -> each.after(reading).nonce())
                .column(group, each -> each.after(reading).wei());
        Session.await(fires.append(transaction -> advance.run(transaction).replaceWith(touches)));
    }

    private Touch touch(Watched each, Lookout reading) {
        long head = reading.head.number();
        var sightings =
                new ArrayList<>(each.isShownBy(reading) ? each.baseline.changes(each.in(reading), head) : List.of());
        sightings.addAll(reading.traces(each.address, each.since - Lookout.readAgain(chain)));
        return new Touch(each.plant, chainId, sightings);
    }
}

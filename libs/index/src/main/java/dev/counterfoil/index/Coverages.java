package dev.counterfoil.index;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How much of a wallet's past is stored. Nothing here is cached. */
@Singleton
public class Coverages {
    private final Pool pool;

    /**
     * The index as it stands for one agent.
     *
     * @param basis stays equal for as long as the agent's transfers only grow by new blocks
     */
    record Standing(Head head, Coverage coverage, List<Object> basis) {}

    Coverages(Pool pool) {
        this.pool = pool;
    }

    /** A wallet that is not tracked yet is absent. */
    public Uni<Map<Address, WalletCoverage>> ofEnrolled(long chainId, Collection<Address> wallets) {
        return Sql.of("select * from chain.enrolled_coverage where chain_id = $1 and wallet = any($2)")
                .with(chainId, wallets)
                .list(pool, row -> row)
                .map(rows -> rows.stream()
                        .collect(Collectors.toUnmodifiableMap(
                                row -> Sql.address(row, "wallet"),
                                row -> new WalletCoverage(row.getLong("from_block"), Sql.time(row, "covered_since")))));
    }

    public Uni<Coverage> of(Agent agent, long chainId) {
        return standing(Spans.of(agent, chainId)).map(Standing::coverage);
    }

    Uni<Standing> standing(Spans spans) {
        List<Address> wallets = spans.wallets();
        return Sql.of("""
                        select c.epoch, c.rewinds, c.block, c.block_time, c.fresh_at, c.history_days,
                               w.covered_since, w.complete, w.rate, w.revision
                        from chain.cursor c
                        left join chain.coverage w on w.chain_id = $1 and w.scope = $2 and w.wallet = any($3)
                        where c.chain_id = $1 order by w.wallet""")
                .with(spans.chainId(), spans.scope(), wallets)
                .list(pool, row -> row)
                .map(rows -> rows.isEmpty()
                        ? new Standing(
                                new Head(0, Instant.EPOCH), new Coverage(wallets.isEmpty(), null, null), List.of())
                        : standing(rows, wallets.size(), spans.partial()));
    }

    private static Standing standing(List<Row> rows, int wallets, boolean partial) {
        Row cursor = rows.get(0);
        List<Row> tracked =
                rows.stream().filter(row -> row.getLong("revision") != null).toList();
        boolean allTracked = tracked.size() == wallets;
        boolean complete = allTracked && tracked.stream().allMatch(row -> row.getBoolean("complete"));
        Optional<Instant> since = tracked.stream()
                .map(row -> Sql.time(row, "covered_since"))
                .max(Comparator.naturalOrder())
                .filter(any -> allTracked);
        return new Standing(
                new Head(cursor.getLong("block"), Sql.time(cursor, "fresh_at")),
                new Coverage(complete && !partial, since.orElse(null), allTracked ? waitSeconds(tracked) : null),
                List.of(
                        cursor.getUUID("epoch"),
                        cursor.getLong("rewinds"),
                        tracked.stream().map(row -> row.getLong("revision")).toList()));
    }

    /** How long the slowest wallet needs, at its latest rate; null if all are complete, or one has no rate yet. */
    static @Nullable Long waitSeconds(List<Row> wallets) {
        Long longest = null;
        for (Row wallet : wallets) {
            Double rate = wallet.getDouble("rate");
            if (!Boolean.TRUE.equals(wallet.getBoolean("complete"))) {
                if (rate == null || rate <= 0) {
                    return null;
                }
                longest = Math.max(longest == null ? 1 : longest, (long) Math.ceil(missingSeconds(wallet) / rate));
            }
        }
        return longest;
    }

    static long missingSeconds(Row wallet) {
        Instant goal = Sql.time(wallet, "block_time").minus(Duration.ofDays(wallet.getInteger("history_days")));
        return Math.max(
                0, Duration.between(goal, Sql.time(wallet, "covered_since")).toSeconds());
    }
}

package dev.counterfoil.index;

import dev.counterfoil.platform.database.Sql;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How far the indexer has got with a chain, at its head and in its past. */
@Singleton
public class Progress {
    private final Pool pool;

    /**
     * The public part.
     *
     * @param nodeHead the newest block that the node has shown
     * @param registry null if it is not indexed
     */
    public record Following(
            Head indexed, long nodeHead, @Nullable Registry registry) {}

    /**
     * Registry events are stored from {@code fromBlock} on.
     *
     * @param complete every block has been read, and no event is known to be missing
     * @param percent of blocks, not of registrations
     * @param gaps places where the registries' numbering shows that an event is missing
     * @param confirmed a second reading of the past has agreed with the first
     */
    @RegisterForReflection
    public record Registry(boolean complete, int percent, long fromBlock, long gaps, boolean confirmed) {}

    /** Of enrolled wallets. The percentage, of the days that count as complete, is the least covered wallet's. */
    @RegisterForReflection
    public record Backfill(
            boolean complete,
            int percent,
            int wallets,
            @Nullable Long waitSeconds) {}

    Progress(Pool pool) {
        this.pool = pool;
    }

    /** Empty before the first block. */
    public Uni<Optional<Following>> following(long chainId) {
        return Sql.of("select * from chain.cursor left join chain.registry_state using (chain_id) where chain_id = $1")
                .with(chainId)
                .first(
                        pool,
                        row -> new Following(
                                new Head(row.getLong("block"), Sql.time(row, "fresh_at")),
                                row.getLong("head"),
                                registry(row)));
    }

    /** Over one operator's wallets, or with null over every operator's. */
    public Uni<Backfill> backfill(long chainId, @Nullable Long operatorId) {
        return Sql.of("""
                        select c.block_time, c.history_days, w.covered_since, w.complete, w.rate
                        from (select distinct address from gate.wallet
                              where removed_at is null and ($2::bigint is null or operator_id = $2)) enrolled
                        left join chain.coverage w on w.chain_id = $1 and w.scope = 'enrolled' and w.wallet = address
                        left join chain.cursor c on c.chain_id = $1""").with(chainId, operatorId).list(pool, row -> row).map(Progress::backfill);
    }

    private static @Nullable Registry registry(Row cursor) {
        Long start = cursor.getLong("registry_start");
        if (start == null) {
            return null;
        }
        long from = cursor.getLong("registry_from");
        long end = cursor.getLong("block") + 1;
        return new Registry(
                cursor.getBoolean("complete"),
                from <= start ? 100 : (int) (100 * (end - from) / (end - start)),
                from,
                cursor.getLong("gaps"),
                cursor.getBoolean("confirmed"));
    }

    private static Backfill backfill(List<Row> wallets) {
        int percent = wallets.stream().mapToInt(Progress::percent).min().orElse(100);
        return new Backfill(percent == 100, percent, wallets.size(), Coverages.waitSeconds(wallets));
    }

    private static int percent(Row wallet) {
        Boolean complete = wallet.getBoolean("complete");
        if (complete == null || complete) {
            return complete == null ? 0 : 100;
        }
        long whole = Duration.ofDays(wallet.getInteger("history_days")).toSeconds();
        return (int) Math.min(99, 100 * (whole - Coverages.missingSeconds(wallet)) / whole);
    }
}

package dev.counterfoil.gate.budget;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Coverages;
import dev.counterfoil.index.WalletCoverage;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The agents on one chain whose spend the index cannot fully show: those enrolled before it began, or while it was being
 * rebuilt, until backfill has reached back far enough.
 *
 * @param allCovered whether every wallet is tracked and has no gap
 */
record Gaps(List<Gap> gaps, boolean allCovered) {
    /** A running indexer takes up a new wallet within a block or two, and from before its enrolment. */
    private static final Duration TAKE_UP = Duration.ofMinutes(1);

    private static final Instant OPEN_ENDED = Instant.parse("9999-01-01T00:00:00Z");

    record Gap(long operatorId, long agentId, Instant until) {}

    /**
     * An enrolled wallet.
     *
     * @param neededSince its enrolment, or the time up to which its spend is known to be copied already
     */
    private record Wallet(
            long operatorId,
            long agentId,
            Address address,
            Instant enrolledAt,
            Instant neededSince,
            @Nullable Long startBlock) {
        static Wallet of(Row row) {
            return new Wallet(
                    row.getLong("operator_id"),
                    row.getLong("agent_id"),
                    Sql.address(row, "address"),
                    Sql.time(row, "enrolled_at"),
                    Sql.time(row, "needed_since"),
                    row.getLong("block"));
        }

        boolean isCoveredBy(WalletCoverage coverage) {
            return !coverage.since().isAfter(neededSince)
                    || (startBlock != null && coverage.fromBlock() <= startBlock + 1);
        }
    }

    static Uni<Gaps> find(SqlClient client, Coverages coverages, long chainId) {
        return Sql.of("""
                        select w.*, s.block, greatest(w.enrolled_at, f.intact_until) needed_since from gate.wallet w
                        left join gate.wallet_start s on s.wallet_id = w.id and s.chain_id = $1
                        left join gate.feed f on f.chain_id = $1
                        where w.removed_at is null or w.removed_at > greatest(f.intact_until, now() - interval '31 days')""").with(chainId).list(client, Wallet::of).chain(wallets -> coverages
                .ofEnrolled(chainId, wallets.stream().map(Wallet::address).toList())
                .map(covered -> among(wallets, covered, Instant.now())));
    }

    private static Gaps among(List<Wallet> wallets, Map<Address, WalletCoverage> covered, Instant now) {
        List<Gap> gaps = new ArrayList<>();
        boolean allTracked = true;
        for (Wallet wallet : wallets) {
            WalletCoverage coverage = covered.get(wallet.address());
            allTracked &= coverage != null;
            if (coverage == null ? wallet.enrolledAt().plus(TAKE_UP).isBefore(now) : !wallet.isCoveredBy(coverage)) {
                gaps.add(new Gap(
                        wallet.operatorId(), wallet.agentId(), coverage == null ? OPEN_ENDED : coverage.since()));
            }
        }
        return new Gaps(gaps, allTracked && gaps.isEmpty());
    }

    /** Replaces the chain's gaps. Every outflow that was indexed when these were found must be copied by now. */
    Uni<?> save(SqlClient transaction, long chainId) {
        return Sql.of("delete from gate.gap where chain_id = $1")
                .with(chainId)
                .run(transaction)
                .chain(() -> Sql.of("""
                                insert into gate.gap select operator, agent, $1, max(until)
                                from unnest($2::bigint[], $3::bigint[], $4::timestamptz[]) gap (operator, agent, until)
                                group by 1, 2""")
                        .with(chainId)
                        .column(gaps, Gap::operatorId)
                        .column(gaps, Gap::agentId)
                        .column(gaps, Gap::until)
                        .run(transaction));
    }
}

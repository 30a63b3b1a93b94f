package dev.counterfoil.indexer.backfill;

import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Scope;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.node.Headers;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.node.Stride;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.indexer.wallets.Activity;
import dev.counterfoil.indexer.wallets.WalletScan;
import dev.counterfoil.platform.database.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Extends wallets' coverage into the past. One scan serves every wallet whose coverage begins within its blocks. */
final class WalletBackfill {
    /** A step ends after this many ranges or this long, so that a wallet enrolled meanwhile gets its turn. */
    private static final int MOST_RANGES = 8;

    private static final Duration LONGEST_STEP = Duration.ofSeconds(3);

    /** A row that was dropped and made anew since it was read begins at another block, and is left alone. */
    private static final String EXTEND = """
            update chain.coverage w
            set from_block = $2, covered_since = $3, complete = $4, rate = coalesce((rate + $5) / 2, $5),
                revision = case when gap.found then gen_random_uuid() else revision end
            from unnest($6::text[], $7::bytea[], $8::bigint[], $9::boolean[]) gap(scope, wallet, from_block, found)
            where w.chain_id = $1 and w.scope = gap.scope and w.wallet = gap.wallet and w.from_block = gap.from_block
            returning w.wallet""";

    private final Plan plan;
    private final Lease lease;
    private final WalletScan scan;
    private final Stride stride;

    /** Everything from block {@code from} up to where the step began. */
    private record Scanned(long from, Activity activity, int logs) {}

    WalletBackfill(Plan plan, Lease lease) {
        this.plan = plan;
        this.lease = lease;
        this.scan = new WalletScan(plan.profile());
        this.stride = new Stride(plan.rpc());
    }

    List<Gap> gaps(Cursor cursor) {
        return lease.read(
                lease.sql("select * from chain.coverage where chain_id = $1 and (covered_since > $2 or not complete)")
                        .with(horizon(cursor)),
                Gap::of);
    }

    /** Scans down from where the coverage of {@code first} begins, and gives the time that it reached. */
    Instant step(Cursor cursor, Gap first, List<Gap> all) {
        Instant started = Instant.now();
        List<Gap> sharing =
                all.stream().filter(gap -> gap.fromBlock() <= first.fromBlock()).toList();
        Scanned scanned = scanDown(first.fromBlock(), sharing, started.plus(LONGEST_STEP));

        var headers = new Headers(plan.rpc(), Priority.BACKFILL);
        long from = notPastHorizon(headers, scanned.from(), first.fromBlock(), horizon(cursor));
        Instant since = timeBefore(headers, from);
        Activity activity = scanned.activity().from(from);
        List<Log> logs = activity.logs();
        headers.fetch(Stream.concat(
                        headers.untimed(logs).stream(),
                        headers.unproven(logs, cursor.block() - plan.profile().finalityDepth()).stream())
                .toList());
        headers.vouchFor(logs);

        double rate = Duration.between(since, first.since()).toMillis()
                / Math.max(
                        1.0, (double) Duration.between(started, Instant.now()).toMillis());
        List<Gap> extended = new ArrayList<>(sharing);
        extended.removeIf(gap -> gap.fromBlock() < from);
        lease.commit(commit -> {
            commit.continueFrom(cursor);
            activity.store(commit, headers, below(sharing.stream().filter(gap -> gap.scope() == Scope.ENROLLED)));
            Sql extend = commit.sql(EXTEND)
                    .with(from, since, !since.isAfter(cursor.time().minus(plan.history())), rate);
            extend(commit, extend, extended, activity.wallets());
        });
        return since;
    }

    private Scanned scanDown(long below, List<Gap> sharing, Instant deadline) {
        var scanned = new Scanned(below, Activity.NONE, 0);
        for (int ranges = 0; ranges < MOST_RANGES && scanned.from() > 0; ranges++) {
            long end = scanned.from();
            Scanned next;
            try {
                next = stride.take(end, width -> read(end - width, end - 1, sharing), Scanned::logs);
            } catch (RpcFailure failure) {
                if (ranges == 0) {
                    throw failure;
                }
                // What was read is committed. A failure that lasts is met again, first, in the next step.
                break;
            }
            scanned = new Scanned(next.from(), scanned.activity().and(next.activity()), scanned.logs() + next.logs());
            if (scanned.logs() > Stride.PLENTY / 2 || Instant.now().isAfter(deadline)) {
                break;
            }
        }
        return scanned;
    }

    private Scanned read(long from, long to, List<Gap> sharing) {
        var range = new Range(plan.rpc(), Priority.BACKFILL, from, to);
        Set<Address> wallets = sharing.stream()
                .filter(gap -> gap.fromBlock() > from)
                .map(Gap::wallet)
                .collect(Collectors.toSet());
        List<Log> logs = scan.logs(range, wallets);
        return new Scanned(from, scan.activity(range, logs, below(sharing.stream())), logs.size());
    }

    /** Whether a wallet's block lies in one of these gaps. */
    private static BiPredicate<Address, Long> below(Stream<Gap> gaps) {
        Map<Address, Long> ends = gaps.collect(Collectors.toMap(Gap::wallet, Gap::fromBlock, Math::max));
        return (wallet, block) -> block < ends.getOrDefault(wallet, 0L);
    }

    /** The first block after the horizon, if the scan went past it. Found by search: blocks keep no even pace. */
    private static long notPastHorizon(Headers headers, long from, long below, Instant horizon) {
        if (from > 0 && headers.get(from - 1).time().isAfter(horizon)) {
            return from;
        }
        if (from == 0 && headers.get(0).time().isAfter(horizon)) {
            return 0;
        }
        long older = Math.max(0, from - 1);
        long newer = below;
        while (newer - older > 1) {
            long middle = (older + newer) / 2;
            if (headers.get(middle).time().isAfter(horizon)) {
                newer = middle;
            } else {
                older = middle;
            }
        }
        return newer;
    }

    private static Instant timeBefore(Headers headers, long block) {
        return block == 0 ? Instant.EPOCH : headers.get(block - 1).time();
    }

    private static void extend(Commit commit, Sql extend, List<Gap> gaps, Set<Address> withTransfers) {
        commit.list(
                        extend.column(gaps, Gap::scope)
                                .column(gaps, Gap::wallet)
                                .column(gaps, Gap::fromBlock)
                                .column(gaps, gap -> withTransfers.contains(gap.wallet())),
                        row -> Sql.address(row, "wallet"))
                .forEach(wallet -> commit.changed(Topics.COVERAGE, wallet));
    }

    private Instant horizon(Cursor cursor) {
        return cursor.time().minus(plan.maxHistory());
    }
}

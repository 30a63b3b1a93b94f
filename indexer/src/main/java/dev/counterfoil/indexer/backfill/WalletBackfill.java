package dev.counterfoil.indexer.backfill;

import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Scope;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.Term;
import dev.counterfoil.indexer.node.Descent;
import dev.counterfoil.indexer.node.Headers;
import dev.counterfoil.indexer.node.Reader;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.indexer.wallets.Activity;
import dev.counterfoil.indexer.wallets.Party;
import dev.counterfoil.indexer.wallets.Revisions;
import dev.counterfoil.indexer.wallets.WalletLogs;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Extends wallets' coverage into the past, for one kind of scan. */
final class WalletBackfill implements Chore {
    private static final String WAITING = """
            select * from chain.scan where chain_id = $1 and covered_since > $2
            union select * from chain.scan where chain_id = $1 and not complete""";

    private static final String EXTEND = """
            update chain.scan
            set from_block = $3, covered_since = $4, complete = $5, rate = coalesce((rate + $6) / 2, $6)
            where chain_id = $1 and id = any($2)""";

    private final Term term;
    private final Plan plan;
    private final Goal goal;
    private final boolean deepest;
    private final Report report;

    /** Whose past is read, and how far. */
    enum Goal {
        ENROLLED("enrolled wallets"),
        PUBLIC("wallets of registrations"),
        OLDER("older history");

        final String label;

        Goal(String label) {
            this.label = label;
        }

        static Goal of(Scan scan) {
            return scan.complete() ? OLDER : scan.scope() == Scope.ENROLLED ? ENROLLED : PUBLIC;
        }
    }

    /** It serves the scan that has got furthest if {@code deepest}, and otherwise the one that has got least far. */
    WalletBackfill(Term term, Goal goal, boolean deepest, Report report) {
        this.term = term;
        this.plan = term.plan();
        this.goal = goal;
        this.deepest = deepest;
        this.report = report;
    }

    @Override
    public Result step(Cursor cursor, Reader reader, BooleanSupplier goOn) {
        Lease lease = term.lease();
        List<Scan> waiting = lease.read(lease.sql(WAITING).with(horizon(cursor)), Scan::of);
        Comparator<Scan> byBlock = Comparator.comparingLong(Scan::fromBlock);
        Scan lead = waiting.stream()
                .filter(scan -> Goal.of(scan) == goal)
                .max(deepest ? byBlock.reversed() : byBlock)
                .orElse(null);
        if (lead == null || !term.watchlist().isOf(cursor)) {
            return Result.NOTHING_TO_DO;
        }
        Company company = Company.around(
                lead, waiting, scan -> new Party.Blocks(0, scan.fromBlock()), term.watchlist(), party -> term.wallets()
                        .method(party, reader.rpc(), lead.fromBlock() - 1));
        descend(cursor, reader, lead, company, goOn);
        return Result.PROGRESS;
    }

    private void descend(Cursor cursor, Reader reader, Scan lead, Company company, BooleanSupplier goOn) {
        Instant started = Instant.now();
        Duration wanted = goal == Goal.OLDER ? plan.maxHistory() : plan.history();
        long finalBlock = plan.finalBlock(cursor);
        try (var descent = new Descent<>(
                reader.stride(company.method()), lead.fromBlock(), company.floor(), goOn, range -> term.wallets()
                        .read(range, company.party(), company.method(), finalBlock))) {
            long below = lead.fromBlock();
            for (var batch = descent.next(); batch.isPresent(); batch = descent.next()) {
                var headers = new Headers(reader.rpc(), Priority.BACKFILL);
                long from = notPastHorizon(headers, batch.get().from(), below, horizon(cursor));
                Instant since =
                        from == 0 ? Instant.EPOCH : headers.get(from - 1).time();
                double rate = Duration.between(since, lead.since()).toMillis()
                        / Math.max(1.0, (double)
                                Duration.between(started, Instant.now()).toMillis());
                store(cursor, company, new Descent.Batch<>(from, batch.get().pieces()), since, rate);
                Duration reached = Duration.between(since, cursor.time());
                boolean done = reached.compareTo(wanted) >= 0;
                report.progress(done, reached.toDays() + " of " + wanted.toDays() + " days");
                if (done) {
                    return;
                }
                below = from;
            }
        }
    }

    private void store(Cursor cursor, Company company, Descent.Batch<WalletLogs> batch, Instant since, double rate) {
        long from = batch.from();
        List<Scan> extended = company.scans().stream()
                .filter(scan -> scan.fromBlock() >= from)
                .toList();
        List<Long> ids = extended.stream().map(Scan::id).toList();
        term.lease().commit(commit -> {
            commit.continueFrom(cursor);
            Set<Address> paying = new HashSet<>();
            for (WalletLogs piece : batch.pieces()) {
                Activity activity = piece.activity().from(from);
                activity.store(commit, piece.headers(), company.party());
                paying.addAll(activity.wallets());
            }
            commit.run(commit.sql(EXTEND)
                    .with(ids, from, since, !since.isAfter(cursor.time().minus(plan.history())), rate));
            Revisions.revise(commit, paying, ids);
            extended.forEach(scan ->
                    Revisions.announce(commit, scan.scope(), term.watchlist().of(scan.id())));
        });
    }

    /** The first block after the horizon, if the scan went past it. Found by search: blocks keep no even pace. */
    private static long notPastHorizon(Headers headers, long from, long below, Instant horizon) {
        long older = Math.max(0, from - 1);
        if (headers.get(older).time().isAfter(horizon)) {
            return from;
        }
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

    private Instant horizon(Cursor cursor) {
        return cursor.time().minus(plan.maxHistory());
    }
}

package dev.counterfoil.indexer.audit;

import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.Term;
import dev.counterfoil.indexer.backfill.Chore;
import dev.counterfoil.indexer.follow.Freezes;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.registry.RegistryLogs;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.indexer.wallets.Activity;
import dev.counterfoil.indexer.wallets.Revisions;
import dev.counterfoil.indexer.wallets.WalletLogs;
import dev.counterfoil.platform.database.Sql;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A range read a second time. Numbering cannot show that a transfer, a new URI or a client's last feedback was left out,
 * so a range counts as confirmed only once a reading gives exactly what is stored. Until then, each adds what it has.
 */
record Rereading(
        Range range,
        @Nullable RegistryLogs registry,
        @Nullable WalletLogs wallets,
        @Nullable List<Log> freezes) {
    private static final Logger LOG = Logger.getLogger(Rereading.class);

    int served() {
        return (registry == null ? 0 : registry.served()) + (wallets == null ? 0 : wallets.served());
    }

    /** Runs {@code confirm} if it agrees with the index, and otherwise mends the index. */
    Chore.Result settle(Term term, Cursor cursor, Consumer<Commit> confirm) {
        Lease lease = term.lease();
        WalletLogs.Comparison transfers = wallets == null ? WalletLogs.Comparison.SAME : wallets.compare(lease);
        boolean same =
                transfers == WalletLogs.Comparison.SAME && (registry == null || registry.areStored(lease, range));
        var result = new AtomicReference<>(Chore.Result.PROGRESS);
        lease.commit(commit -> {
            commit.continueFrom(cursor);
            if (freezes != null) {
                new Freezes(term.plan().profile()).store(commit, freezes);
            }
            if (same) {
                confirm.accept(commit);
            } else {
                result.set(mend(commit, term.plan(), transfers) ? Chore.Result.MENDED : Chore.Result.DOUBT);
            }
        });
        return Objects.requireNonNull(result.get());
    }

    /** Gives whether it brought anything new. */
    private boolean mend(Commit commit, Plan plan, WalletLogs.Comparison transfers) {
        boolean recovered = registry != null && Gaps.recover(commit, plan, range, registry) > 0;
        if (wallets == null || transfers == WalletLogs.Comparison.SAME || anyDropped(commit, wallets.activity())) {
            return recovered;
        }
        LOG.warnf(
                "%s: two readings of blocks %d to %d gave different transfers; reading until two agree",
                plan.profile().name(), range.from(), range.to());
        Activity activity = wallets.activity();
        activity.store(commit, wallets.headers(), wallets.party());
        if (transfers == WalletLogs.Comparison.RICHER) {
            activity.correct(commit);
        }
        Revisions.revise(commit, activity.wallets());
        activity.wallets().forEach(wallet -> commit.changed(Topics.TRANSFERS, wallet));
        return recovered || transfers == WalletLogs.Comparison.RICHER;
    }

    /** A wallet that was dropped during the reading took its rows with it, and must not get them back. */
    private static boolean anyDropped(Commit commit, Activity activity) {
        Sql dropped = commit.sql(
                "select unnest($2::bytea[]) except select wallet from chain.tracked where chain_id = $1 and wallet = any($2)");
        return commit.run(dropped.with(activity.wallets())) > 0;
    }
}

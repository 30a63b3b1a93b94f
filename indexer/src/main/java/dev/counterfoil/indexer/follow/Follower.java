package dev.counterfoil.indexer.follow;

import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.follow.Cursors.Sighting;
import dev.counterfoil.indexer.follow.NewBlocks.Batch;
import dev.counterfoil.indexer.node.Headers;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Keeps one chain's cursor at the node's head. */
public final class Follower {
    private static final Logger LOG = Logger.getLogger(Follower.class);

    private final Plan plan;
    private final Lease lease;
    private final Cursors cursors;
    private final Tracking tracking;
    private final Reorgs reorgs;
    private final Freezes freezes;
    private final NewBlocks newBlocks;
    private Instant lastReport = Instant.EPOCH;

    /** {@code onNewWork} is told when there may be something to backfill. */
    public Follower(Plan plan, Lease lease, Runnable onNewWork) {
        this.plan = plan;
        this.lease = lease;
        this.cursors = new Cursors(plan);
        this.tracking = new Tracking(lease, onNewWork);
        this.reorgs = new Reorgs(plan, lease);
        this.freezes = new Freezes(plan.profile());
        this.newBlocks = new NewBlocks(plan, freezes);
    }

    /** To be called before anything else is written under a new lease. */
    public void adopt() {
        lease.commit(cursors::adopt);
    }

    /** Takes one step, and says how long to rest before the next. */
    public Duration step() {
        Instant asked = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        BlockHeader head = plan.rpc().header(Rpc.LATEST, Priority.HEAD).await().indefinitely();
        return advance(new Sighting(head, asked))
                ? Duration.between(Instant.now(), Polling.next(plan.profile(), plan.pollInterval(), asked, head.time()))
                : Duration.ZERO;
    }

    /** True if there is nothing more to do until the node has a new head. */
    private boolean advance(Sighting sighting) {
        BlockHeader head = sighting.head();
        Cursor cursor = lease.cursor().orElse(null);
        if (cursor == null) {
            begin(sighting);
            return false;
        }
        // The head was read first. So a wallet missed here was enrolled after every block that this step will read.
        Map<Address, Boolean> tracked = tracking.reconcile(cursor);

        if (head.hash().equals(cursor.hash())) {
            stillAtHead(cursor, sighting);
            return true;
        }
        if (head.number() <= cursor.block() && !reorgs.contradicts(head, cursor)) {
            return true;
        }
        Optional<Batch> read =
                head.number() > cursor.block() ? newBlocks.after(cursor, head, tracked.keySet()) : Optional.empty();
        if (read.isEmpty()) {
            reorgs.recover(head, cursor);
            return false;
        }
        // Until this commits nothing has changed; once it has, rows, cursor and notifications exist together.
        lease.commit(commit -> store(commit, cursor, read.get(), tracked, sighting));
        newBlocks.committed(read.get());
        return caughtUp(read.get().tip(), head);
    }

    private void begin(Sighting sighting) {
        long head = sighting.head().number();
        var headers = new Headers(plan.rpc(), Priority.HEAD);
        headers.add(sighting.head());
        BlockHeader lastFinal = headers.get(Math.max(0, head - plan.profile().finalityDepth()));
        lease.commit(commit -> cursors.begin(commit, sighting, lastFinal));
        newBlocks.begun();
        LOG.infof("%s: following from block %d", plan.profile().name(), head);
    }

    private void stillAtHead(Cursor cursor, Sighting sighting) {
        if (plan.profile().minesOnDemand()) {
            lease.commit(commit -> {
                commit.continueFrom(cursor);
                cursors.moveTo(commit, sighting.head(), sighting);
            });
        }
    }

    private void store(Commit commit, Cursor cursor, Batch batch, Map<Address, Boolean> tracked, Sighting sighting) {
        commit.continueFrom(cursor);
        batch.activity().store(commit, batch.headers(), (wallet, block) -> tracked.getOrDefault(wallet, false));
        batch.activity().wallets().forEach(wallet -> commit.changed(Topics.TRANSFERS, wallet));
        Tracking.revise(commit, batch.activity().upTo(cursor.block()).wallets());
        freezes.store(commit, batch.events());
        Registry registry = plan.registry();
        if (registry != null) {
            registry.store(commit, batch.events());
        }
        cursors.remember(commit, batch.landmarks());
        cursors.moveTo(commit, batch.tip(), sighting);
        cursors.thin(commit, cursor.block(), batch.tip().number());
    }

    private boolean caughtUp(BlockHeader tip, BlockHeader head) {
        long behind = head.number() - tip.number();
        if (behind > 0 && lastReport.plus(Plan.REPORT_EVERY).isBefore(Instant.now())) {
            lastReport = Instant.now();
            LOG.infof("%s: catching up, %d blocks behind", plan.profile().name(), behind);
        }
        return behind == 0;
    }
}

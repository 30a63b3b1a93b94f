package dev.counterfoil.indexer.follow;

import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.Term;
import dev.counterfoil.indexer.follow.Cursors.Sighting;
import dev.counterfoil.indexer.follow.NewBlocks.Batch;
import dev.counterfoil.indexer.node.Headers;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.indexer.wallets.Party;
import dev.counterfoil.indexer.wallets.Revisions;
import dev.counterfoil.indexer.wallets.Watchlist;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Keeps one chain's cursor at the node's head. */
public final class Follower {
    private static final Logger LOG = Logger.getLogger(Follower.class);

    private final Plan plan;
    private final Lease lease;
    private final Cursors cursors;
    private final Watchlist watchlist;
    private final Tracking tracking;
    private final Spares spares;
    private final Reorgs reorgs;
    private final Freezes freezes;
    private final NewBlocks newBlocks;
    private Instant lastReport = Instant.EPOCH;
    private long nodeHead;
    private volatile boolean begun;

    /** {@code onNewWork} is told when there may be something to backfill. */
    public Follower(Term term, Runnable onNewWork) {
        this.plan = term.plan();
        this.lease = term.lease();
        this.watchlist = term.watchlist();
        this.cursors = new Cursors(plan);
        this.tracking = new Tracking(plan, lease, watchlist, onNewWork);
        this.reorgs = new Reorgs(plan, lease);
        this.spares = new Spares(plan);
        this.freezes = new Freezes(plan.profile());
        this.newBlocks = new NewBlocks(plan, term.wallets(), freezes);
    }

    /** To be called before anything else is written under a new lease. */
    public void adopt() {
        lease.commit(cursors::adopt);
    }

    /** Takes one step. Gives how long to rest if that reached the head, and otherwise nothing. */
    public Optional<Duration> step() {
        Instant asked = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        BlockHeader head = plan.rpc().header(Rpc.LATEST, Priority.HEAD).await().indefinitely();
        nodeHead = head.number();
        spares.compareWith(nodeHead);
        return advanceOnAnyNode(new Sighting(head, asked))
                ? Optional.of(Duration.between(
                        Instant.now(), Polling.next(plan.profile(), plan.pollInterval(), asked, head.time())))
                : Optional.empty();
    }

    /** Whether it has taken in the tracked wallets, so that backfill can see what it has to do. */
    public boolean hasBegun() {
        return begun;
    }

    /** From now on no public wallet is added, so that a run which is to end by itself can. */
    public void stopAdmitting() {
        tracking.stopAdmitting();
    }

    /** A refusal is not an outage, so nothing else would make the client leave a node that keeps refusing. */
    private boolean advanceOnAnyNode(Sighting sighting) {
        try {
            return advance(sighting);
        } catch (RpcFailure failure) {
            if (RpcFailure.is(failure, RpcFailure.Kind.PRUNED, RpcFailure.Kind.REFUSED, RpcFailure.Kind.UNSUPPORTED)) {
                plan.rpc().turn();
            }
            throw failure;
        }
    }

    /** What the last step saw, in words. */
    public String standing() {
        return "the node is at block " + nodeHead;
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
        tracking.reconcile(cursor);
        begun = true;
        Party tracked = watchlist.everyone();

        if (head.hash().equals(cursor.hash())) {
            stillAtHead(cursor, sighting);
            return true;
        }
        if (head.number() <= cursor.block() && !reorgs.contradicts(head, cursor)) {
            return true;
        }
        Optional<Batch> read =
                head.number() > cursor.block() ? newBlocks.after(cursor, head, tracked) : Optional.empty();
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

    private void store(Commit commit, Cursor cursor, Batch batch, Party tracked, Sighting sighting) {
        commit.continueFrom(cursor);
        batch.activity().store(commit, batch.headers(), tracked);
        batch.activity().wallets().forEach(wallet -> commit.changed(Topics.TRANSFERS, wallet));
        Revisions.revise(commit, batch.activity().upTo(cursor.block()).wallets());
        freezes.store(commit, batch.events());
        Registry registry = plan.registry();
        if (registry != null) {
            registry.decode(batch.events()).store(commit);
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

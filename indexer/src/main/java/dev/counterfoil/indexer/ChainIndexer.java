package dev.counterfoil.indexer;

import dev.counterfoil.indexer.backfill.Backfiller;
import dev.counterfoil.indexer.follow.Follower;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Logbook;
import dev.counterfoil.platform.worker.Loop;
import io.vertx.mutiny.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Indexes one chain whenever this process holds its lease, and otherwise stands by for it. */
final class ChainIndexer implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ChainIndexer.class);
    private static final Duration STAND_BY = Duration.ofSeconds(1);

    /** A run that is to end by itself gives up on a failure that has lasted this long. */
    private static final Duration GIVE_UP = Duration.ofSeconds(30);

    private final Vertx vertx;
    private final String databaseUrl;
    private final Plan plan;
    private final Attempts follows;
    private final Attempts backfills;
    private final Loop following;
    private final Loop backfilling;
    private @Nullable Lease lease;
    private volatile @Nullable Workers workers;
    private volatile boolean standingBy;
    private volatile boolean atHead;

    private record Workers(Lease lease, Follower follower, Backfiller backfiller) {}

    ChainIndexer(Vertx vertx, String databaseUrl, Plan plan, Logbook logbook) {
        this.vertx = vertx;
        this.databaseUrl = databaseUrl;
        this.plan = plan;
        long id = plan.profile().id();
        String name = plan.profile().name();
        var follow = new Duty("indexer", "index.follow", id, "Following " + name, "every block", Duration.ofMinutes(1));
        var backfill = new Duty(
                "indexer",
                "index.backfill",
                id,
                "Backfilling and checking " + name,
                "continuously",
                Duration.ofMinutes(5));
        this.follows = new Attempts(follow, logbook);
        this.backfills = new Attempts(backfill, logbook);
        this.following = new Loop(follow.label(), () -> follows.take(this::follow));
        this.backfilling = new Loop(backfill.label(), () -> backfills.take(this::backfill));
    }

    void start() {
        following.start();
        backfilling.start();
    }

    boolean isWriter() {
        return workers != null;
    }

    /** Follows while it does all that waits behind the head, and gives what kept the index from being whole. */
    List<String> runOnce() throws InterruptedException {
        return catchUp().stream()
                .map(trouble -> plan.profile().name() + ": " + trouble)
                .toList();
    }

    private List<String> catchUp() throws InterruptedException {
        following.start();
        // The first round may bring the registrations whose wallets the second then finds tracked.
        for (int round = 0; round < 2; round++) {
            if (!reachHead()) {
                return List.of("cannot follow the chain");
            } else if (standingBy) {
                LOG.infof(
                        "%s: another indexer is at work; leaving the chain to it",
                        plan.profile().name());
                return List.of();
            } else if (!drain(round == 1)) {
                return List.of("cannot read the chain's past");
            }
        }
        Workers current = workers;
        if (current == null || current.lease().isLost()) {
            return List.of("lost the right to write the chain before the end");
        }
        Lease held = current.lease();
        List<String> gaps = held.read(
                held.sql("select gaps from chain.registry_state where chain_id = $1 and gaps > 0"),
                row -> "the registries have gaps that no node has filled: " + row.getLong(0));
        return Stream.concat(current.backfiller().troubles().stream(), gaps.stream())
                .toList();
    }

    /** Waits for a poll that began after now to find nothing more. */
    private boolean reachHead() throws InterruptedException {
        for (int polls = 0; polls < 2; polls++) {
            atHead = false;
            following.wake();
            while (!atHead && !standingBy) {
                if (follows.hasFailedFor(GIVE_UP)) {
                    return false;
                }
                Thread.sleep(10);
            }
        }
        return true;
    }

    /** False if it gave up. In the last round no new public wallet is taken on, or a live chain would leave it no end. */
    private boolean drain(boolean last) throws InterruptedException {
        var idle = new AtomicBoolean();
        while (!idle.get() && !standingBy) {
            if (backfills.hasFailedFor(GIVE_UP) || follows.hasFailedFor(GIVE_UP)) {
                return false;
            }
            Workers current = workers;
            if (current == null
                    || current.lease().isLost()
                    || !current.follower().hasBegun()) {
                following.wake();
                Thread.sleep(100);
                continue;
            }
            if (last) {
                current.follower().stopAdmitting();
            }
            Duration rest = backfills.take(() -> {
                boolean worked = step(current.backfiller(), false);
                idle.set(!worked && !current.backfiller().isWorthWaiting(GIVE_UP));
                return worked || idle.get()
                        ? Duration.ZERO
                        : current.backfiller().rest();
            });
            Thread.sleep(rest.toMillis());
        }
        return true;
    }

    private Duration follow() {
        if (lease == null || lease.isLost()) {
            release();
            lease = Lease.connect(vertx, databaseUrl, plan.profile().id());
        }
        Workers current = workers;
        if (current == null) {
            standingBy = !lease.tryAcquire();
            if (standingBy) {
                return STAND_BY;
            }
            current = takeOver(lease);
            workers = current;
        }
        Optional<Duration> rest = current.follower().step();
        follows.report(current.follower().standing());
        atHead = rest.isPresent();
        return rest.orElse(Duration.ZERO);
    }

    private Workers takeOver(Lease held) {
        var term = Term.begin(plan, held);
        var backfiller = new Backfiller(term);
        var follower = new Follower(term, () -> {
            backfiller.notice();
            backfilling.wake();
        });
        follower.adopt();
        return new Workers(held, follower, backfiller);
    }

    private Duration backfill() {
        Workers current = workers;
        if (current == null || current.lease().isLost()) {
            return STAND_BY;
        }
        return step(current.backfiller(), true)
                ? Duration.ZERO
                : current.backfiller().rest();
    }

    /** Which wallets are being read is private, so the word is the same whatever was done. */
    private boolean step(Backfiller backfiller, boolean gently) {
        boolean worked = backfiller.step(gently);
        backfiller.publicTrouble().ifPresentOrElse(backfills::reportFailure, () -> backfills.report("running"));
        return worked;
    }

    private void release() {
        workers = null;
        if (lease != null) {
            lease.close();
            lease = null;
        }
    }

    @Override
    public void close() {
        follows.hush();
        backfills.hush();
        following.finish();
        backfilling.close();
        following.close();
        release();
    }
}

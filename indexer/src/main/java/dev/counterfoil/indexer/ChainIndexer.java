package dev.counterfoil.indexer;

import dev.counterfoil.indexer.backfill.Backfiller;
import dev.counterfoil.indexer.follow.Follower;
import dev.counterfoil.indexer.store.Lease;
import io.vertx.mutiny.core.Vertx;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Indexes one chain whenever this process holds its lease, and otherwise stands by for it. */
final class ChainIndexer implements AutoCloseable {
    private static final Duration STAND_BY = Duration.ofSeconds(1);

    private final Vertx vertx;
    private final String databaseUrl;
    private final Plan plan;
    private final Loop following;
    private final Loop backfilling;
    private @Nullable Lease lease;
    private volatile @Nullable Term term;

    /** The workers of one lease. They remember nothing from an earlier one, as another process may have come between. */
    private record Term(Lease lease, Follower follower, Backfiller backfiller) {}

    ChainIndexer(Vertx vertx, String databaseUrl, Plan plan) {
        this.vertx = vertx;
        this.databaseUrl = databaseUrl;
        this.plan = plan;
        this.backfilling = new Loop("Backfilling " + plan.profile().name(), this::backfill);
        this.following = new Loop("Following " + plan.profile().name(), this::follow);
    }

    void start() {
        following.start();
        backfilling.start();
    }

    boolean isWriter() {
        return term != null;
    }

    private Duration follow() {
        if (lease == null || lease.isLost()) {
            release();
            lease = Lease.connect(vertx, databaseUrl, plan.profile().id());
        }
        Term current = term;
        if (current == null) {
            if (!lease.tryAcquire()) {
                return STAND_BY;
            }
            current = new Term(lease, new Follower(plan, lease, backfilling::wake), new Backfiller(plan, lease));
            current.follower().adopt();
            term = current;
        }
        return current.follower().step();
    }

    private Duration backfill() {
        Term current = term;
        return current == null || current.lease().isLost()
                ? STAND_BY
                : current.backfiller().step();
    }

    private void release() {
        term = null;
        if (lease != null) {
            lease.close();
            lease = null;
        }
    }

    @Override
    public void close() {
        following.finish();
        backfilling.close();
        following.close();
        release();
    }
}

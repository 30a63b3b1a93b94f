package dev.counterfoil.indexer.levels;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.index.Topics;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Task;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Keeps every registration's stored level current, by judging again those that a change may have touched. */
@Singleton
public class LevelKeeper implements Task {
    public static final String NAME = "index.levels";

    private static final Duration STEP = Duration.ofSeconds(5);
    private static final Duration NODE_PATIENCE = Duration.ofSeconds(20);

    /** A census changes every wallet's coverage with each range that it backfills. This keeps the judging to a share of the time. */
    private static final Duration PAUSE_PER_AGENT = Duration.ofMillis(2);

    /** A transfer that a node served late is announced like any other, and shows only in its wallet's coverage. */
    private static final Duration LATE_TRANSFERS = Duration.ofMinutes(1);

    private final Judge judge;
    private final List<Kept> chains;
    private @Nullable Instant served;

    private static final class Kept {
        final Chain chain;
        final Backlog backlog;
        final AtomicBoolean coverageChanged = new AtomicBoolean(true);
        final AtomicBoolean transferred = new AtomicBoolean();
        Instant lastCoverageLook = Instant.MIN;
        Instant nextCoverageLook = Instant.MIN;
        int pageSize = Judge.PAGE;

        Kept(Chain chain, Pool pool) {
            this.chain = chain;
            this.backlog = new Backlog(pool, chain.profile().id());
        }
    }

    LevelKeeper(Chains chains, Pool pool, Judge judge, Notifications notifications) {
        this.judge = judge;
        this.chains = chains.all().stream().map(chain -> new Kept(chain, pool)).toList();
        for (Kept kept : this.chains) {
            String prefix = kept.chain.profile().id() + ":";
            notifications.on(Topics.COVERAGE, key -> kept.coverageChanged.compareAndSet(false, key.startsWith(prefix)));
            notifications.on(Topics.TRANSFERS, key -> kept.transferred.compareAndSet(false, key.startsWith(prefix)));
            notifications.onGap(() -> kept.coverageChanged.set(true));
        }
    }

    @Override
    public Duty duty() {
        return new Duty(
                "indexer",
                NAME,
                0,
                "Levels",
                "as their evidence changes, and all of them daily",
                Duration.ofMinutes(10));
    }

    @Override
    public Duration rest() {
        return Duration.ofSeconds(1);
    }

    @Override
    public Step step(@Nullable Instant demanded) {
        boolean everything = demanded != null && !demanded.equals(served);
        boolean more = false;
        RuntimeException failed = null;
        for (Kept kept : chains) {
            try {
                if (kept.backlog.follow(everything)) {
                    followCoverage(kept);
                    more |= judgeSome(kept);
                }
            } catch (RuntimeException failure) {
                // The other chains still get their turn.
                failed = failure;
            }
        }
        if (failed != null) {
            throw failed;
        }
        served = everything ? demanded : served;
        // No count is published: it could rise with what is tracked in private.
        return new Step(more ? "Levels are being judged." : "No level is waiting to be judged.", more);
    }

    private static void followCoverage(Kept kept) {
        Instant began = Instant.now();
        if (began.isAfter(kept.lastCoverageLook.plus(LATE_TRANSFERS)) && kept.transferred.getAndSet(false)) {
            kept.coverageChanged.set(true);
        }
        if (began.isBefore(kept.nextCoverageLook) || !kept.coverageChanged.getAndSet(false)) {
            return;
        }
        try {
            int queued = kept.backlog.followCoverage();
            Duration took = Duration.between(began, Instant.now());
            kept.lastCoverageLook = began;
            kept.nextCoverageLook = began.plus(took.multipliedBy(10)).plus(PAUSE_PER_AGENT.multipliedBy(queued));
        } catch (RuntimeException failure) {
            kept.coverageChanged.set(true);
            throw failure;
        }
    }

    private boolean judgeSome(Kept kept) {
        Instant last = Instant.now().plus(STEP);
        do {
            List<BigInteger> page = kept.backlog.next(kept.pageSize);
            if (page.isEmpty()) {
                return false;
            }
            judgePage(kept, page);
        } while (Instant.now().isBefore(last));
        return true;
    }

    /** A page that fails goes to the back, and pages shrink, so that one agent cannot keep the others unjudged. */
    private void judgePage(Kept kept, List<BigInteger> page) {
        try {
            judge.judge(kept.chain, page, NODE_PATIENCE);
        } catch (RuntimeException failure) {
            kept.pageSize = Math.max(1, page.size() / 2);
            kept.backlog.putLast(page);
            throw failure;
        }
        kept.backlog.remove(page);
        kept.pageSize = Math.min(Judge.PAGE, kept.pageSize + 1);
    }
}

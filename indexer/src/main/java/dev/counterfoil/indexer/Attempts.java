package dev.counterfoil.indexer;

import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.indexer.store.Overtaken;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Logbook;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Makes a step one that no failure ends. A lasting failure is logged once, and every outcome is put on record. */
final class Attempts {
    private static final Logger LOG = Logger.getLogger(Attempts.class);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);
    private static final Duration AFTER_RACE = Duration.ofMillis(250);

    /** Losing a race with a reorg or a lagging node is ordinary, until it keeps happening. */
    private static final int ORDINARY_RACES = 10;

    private final Duty duty;
    private final Logbook logbook;
    private volatile boolean quiet;
    private int races;
    private volatile @Nullable Instant failingSince;

    Attempts(Duty duty, Logbook logbook) {
        this.duty = duty;
        this.logbook = logbook;
        logbook.expect(duty);
    }

    /** Gives how long to rest: what the step says, or a while if it failed. */
    Duration take(Supplier<Duration> step) {
        try {
            Duration rest = step.get();
            races = 0;
            if (failingSince != null) {
                failingSince = null;
                LOG.infof("%s works again", duty.label());
            }
            return rest;
        } catch (RuntimeException failure) {
            boolean race = failure instanceof Overtaken || RpcFailure.is(failure, RpcFailure.Kind.PAST_HEAD);
            if (quiet || (race && ++races < ORDINARY_RACES)) {
                return AFTER_RACE;
            }
            boolean ourWords = failure instanceof RpcFailure || failure instanceof Overtaken;
            String cause = ourWords ? String.valueOf(failure.getMessage()) : failure.toString();
            logbook.failed(duty, ourWords ? cause : "the step failed; the indexer's log has the cause");
            if (failingSince == null) {
                failingSince = Instant.now();
                LOG.warnf("%s is held up and will keep trying: %s", duty.label(), cause);
                LOG.debug("The cause in full", failure);
            }
            return AFTER_FAILURE;
        }
    }

    void report(String result) {
        logbook.succeeded(duty, result);
    }

    void reportFailure(String cause) {
        logbook.failed(duty, cause);
    }

    boolean hasFailedFor(Duration time) {
        Instant since = failingSince;
        return since != null && since.plus(time).isBefore(Instant.now());
    }

    /** The process is stopping, so how the present step ends is no news. */
    void hush() {
        quiet = true;
    }
}

package dev.counterfoil.blast.sweep;

import dev.counterfoil.blast.BlastConfig;
import dev.counterfoil.blast.measure.Effort;
import dev.counterfoil.blast.measure.Gauge;
import dev.counterfoil.blast.store.Known;
import dev.counterfoil.blast.store.Measured;
import dev.counterfoil.blast.store.Measurements;
import dev.counterfoil.blast.store.Wallets;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.index.ApprovalFeed;
import dev.counterfoil.index.Covered;
import dev.counterfoil.index.Scope;
import dev.counterfoil.index.Topics;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Jobs;
import dev.counterfoil.platform.worker.Task;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Measures each covered wallet every six hours, and ahead of that when it is new or has a new approval. */
@Singleton
public class Sweep implements Task {
    public static final String NAME = "blast";

    private static final Logger LOG = Logger.getLogger(Sweep.class);

    /** Few enough for one filter of logs, and to be read while a node still has their block's state. */
    private static final int BATCH = 500;

    private static final Duration SETBACK = Duration.ofSeconds(10);

    private final Gauge gauge;
    private final Wallets wallets;
    private final Measurements measurements;
    private final Effort sweeping;
    private final List<Beat> beats = new ArrayList<>();
    private @Nullable Instant begun;
    private @Nullable Setback setback;
    private int turn;

    /** It outlasts the pause before the next try, so that the steps between two failures do not pass for successes. */
    private record Setback(Problem cause, Instant until) {}

    private record Beat(ChainProfile chain, Roster roster, NewApprovals approvals) {}

    Sweep(Gauge gauge, Wallets wallets, Measurements measurements, BlastConfig config) {
        this.gauge = gauge;
        this.wallets = wallets;
        this.measurements = measurements;
        this.sweeping = Effort.sweep(config.scanCalls());
    }

    @Inject
    void follow(Chains chains, Covered covered, ApprovalFeed feed, Pool pool, Notifications notifications, Jobs jobs) {
        chains.all().forEach(chain -> {
            long id = chain.profile().id();
            beats.add(new Beat(
                    chain.profile(), new Roster(id, covered, wallets), new NewApprovals(id, feed, wallets, pool)));
        });
        notifications.on(Topics.AGENT, id -> {
            beats.forEach(beat -> beat.roster().edited(Long.parseLong(id)));
            jobs.wake(NAME);
        });
        notifications.on(
                Topics.COVERAGE, key -> beats.forEach(beat -> beat.approvals().coverageChanged()));
    }

    @Override
    public Duty duty() {
        return new Duty("blast", NAME, 0, "Blast radius", "Every 6 hours, and after an approval", Measurements.PERIOD);
    }

    @Override
    public Duration rest() {
        return Duration.ofSeconds(2);
    }

    /** The wallets that changed, then one batch of those whose time has come, so an approval waits for no more. */
    @Override
    public Step step(@Nullable Instant demanded) {
        if (demanded != null && !demanded.equals(begun)) {
            beats.forEach(this::makeAllDue);
            begun = demanded;
            setback = null;
        }
        boolean more = false;
        for (Beat beat : beats) {
            more |= beat.roster().step();
            beat.approvals().follow();
            for (Scope scope : Scope.values()) {
                List<Known> changed = wallets.due(beat.chain().id(), scope, true, BATCH);
                measure(beat, changed, Effort.PROMPT, demanded != null);
                more |= changed.size() == BATCH;
            }
        }
        more |= nextBatch(demanded != null);
        if (setback != null && Instant.now().isBefore(setback.until())) {
            throw setback.cause();
        }
        return new Step("The wallets that were due have been read.", more);
    }

    private void makeAllDue(Beat beat) {
        gauge.reach(beat.chain().id(), sweeping);
        beat.roster().startRound();
        wallets.makeAllDue(beat.chain().id());
    }

    /** False if none is due. Chains and scopes take turns, so that none waits for another's whole sweep. */
    private boolean nextBatch(boolean demanded) {
        int queues = 2 * beats.size();
        for (int i = 0; i < queues; i++) {
            turn = (turn + 1) % queues;
            Beat beat = beats.get(turn % beats.size());
            List<Known> due =
                    wallets.due(beat.chain().id(), turn < beats.size() ? Scope.ENROLLED : Scope.PUBLIC, false, BATCH);
            if (!due.isEmpty()) {
                measure(beat, due, sweeping, demanded);
                return true;
            }
        }
        return false;
    }

    /** A step's outcome is public, so a failure to read enrolled wallets shows only in a run that was asked for. */
    private void measure(Beat beat, List<Known> due, Effort effort, boolean demanded) {
        List<Known> covered = due.isEmpty() ? due : beat.roster().confirm(due);
        if (covered.isEmpty()) {
            return;
        }
        long chainId = beat.chain().id();
        List<Known> left = covered;
        try {
            List<Measured> measured = gauge.measure(chainId, covered, effort);
            measurements.recordSweep(
                    beat.chain(), measured.stream().filter(each -> !each.lags()).toList());
            left = measured.stream()
                    .filter(Measured::lags)
                    .map(Measured::before)
                    .toList();
            if (!left.isEmpty()) {
                throw Problem.Code.UNAVAILABLE.because("the node is behind blocks that were already read");
            }
        } catch (Problem failure) {
            LOG.debugf("%s: wallets were not measured: %s", beat.chain().name(), failure.getMessage());
            wallets.postpone(chainId, left.stream().map(Known::holder).toList());
            if (demanded) {
                throw failure;
            } else if (left.stream().anyMatch(known -> known.holder().scope() == Scope.PUBLIC)) {
                setback = new Setback(failure, Instant.now().plus(SETBACK));
            }
        }
    }
}

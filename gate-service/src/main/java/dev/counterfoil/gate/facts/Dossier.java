package dev.counterfoil.gate.facts;

import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.value.Measurement;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is known of one payee on one chain, how old it is, and what is being measured. */
final class Dossier {
    /** A delegation emits no log, so only measuring again shows one. */
    static final Duration STATE_LIFE = Duration.ofSeconds(60);

    static final Duration FLOWS_LIFE = Duration.ofMinutes(5);

    /** Flows that could not be read are not tried again at every check. */
    private static final Duration FAILED_FLOWS_LIFE = Duration.ofSeconds(10);

    private static final String LATE = "the node did not answer in time";

    private PayeeState state = PayeeState.notMeasured(LATE);
    private Instant stateAt = Instant.EPOCH;
    private Instant failedAt = Instant.EPOCH;
    private PayeeFlows flows = PayeeFlows.notMeasured(LATE);
    private Instant flowsUntil = Instant.EPOCH;
    private Instant flowsAskedAt = Instant.EPOCH;
    private long freezeBlock;
    private Instant usedAt = Instant.EPOCH;
    private @Nullable Snapshot snapshot;
    private CompletableFuture<?> readingState = CompletableFuture.completedFuture(null);
    private CompletableFuture<?> readingFlows = readingState;

    /** The facts, if the state was read after {@code stateSince} and the flows still hold. */
    synchronized @Nullable Snapshot current(Instant now, Instant stateSince) {
        usedAt = now;
        return stateAt.isAfter(stateSince) && flowsUntil.isAfter(now) ? snapshot() : null;
    }

    /** Whatever is recent enough, with the rest not measured. */
    synchronized Snapshot soFar(Instant askedAt, Instant stateSince) {
        boolean hasState = stateAt.isAfter(stateSince) || !failedAt.isBefore(askedAt);
        boolean hasFlows = flowsUntil.isAfter(askedAt);
        return hasState && hasFlows
                ? snapshot()
                : Snapshot.of(
                        hasState ? state : PayeeState.notMeasured(LATE),
                        hasFlows ? flows : PayeeFlows.notMeasured("its transfers are still being read"));
    }

    private Snapshot snapshot() {
        if (snapshot == null) {
            snapshot = Snapshot.of(state, flows);
        }
        return snapshot;
    }

    /** Ends when the state is recent or has been tried. Concurrent askers share one measurement. */
    synchronized CompletableFuture<?> needState(Instant stateSince, Supplier<Uni<PayeeState>> probe) {
        if (!stateAt.isAfter(stateSince) && readingState.isDone()) {
            readingState = probe.get().invoke(this::measured).subscribeAsCompletionStage();
        }
        return stateAt.isAfter(stateSince) ? CompletableFuture.completedFuture(null) : readingState;
    }

    /** As {@link #needState}, but a scan that has outlasted one asker's patience holds up no other. */
    synchronized CompletableFuture<?> needFlows(Instant now, Duration patience, Supplier<Uni<PayeeFlows>> probe) {
        if (!flowsUntil.isAfter(now) && readingFlows.isDone()) {
            flowsAskedAt = now;
            readingFlows = probe.get().invoke(this::measured).subscribeAsCompletionStage();
        }
        return flowsAskedAt.plus(patience).isAfter(now) ? readingFlows : CompletableFuture.completedFuture(null);
    }

    /** A state with a hole in it answers those who waited for it, and nobody after them. */
    private synchronized void measured(PayeeState read) {
        boolean behind = isBehindFreeze(read);
        state = behind
                ? new PayeeState(
                        read.code(),
                        read.claimSelector(),
                        new Measurement.NotMeasured<>(
                                "the node has not reached a block that froze or released the payee"))
                : read;
        stateAt = readAt(state);
        failedAt = stateAt.equals(Instant.EPOCH) ? Instant.now() : Instant.EPOCH;
        snapshot = null;
    }

    private synchronized void measured(PayeeFlows read) {
        flows = read;
        flowsUntil = Instant.now().plus(read.funding().known().isPresent() ? FLOWS_LIFE : FAILED_FLOWS_LIFE);
        snapshot = null;
    }

    /** A refresh that failed, or was overtaken, takes nothing away. */
    synchronized void refreshState(PayeeState read) {
        if (readAt(read).isAfter(stateAt) && !isBehindFreeze(read)) {
            measured(read);
        }
    }

    synchronized void refreshFlows(PayeeFlows read) {
        if (read.funding().known().isPresent()) {
            measured(read);
        }
    }

    /** From now on only a state read at or after this block will do. Zero after a reorg, which may lower the head. */
    synchronized void outdated(long block) {
        freezeBlock = block;
        stateAt = Instant.EPOCH;
    }

    synchronized boolean usedSince(Instant time) {
        return usedAt.isAfter(time);
    }

    /** Also true of a state that is outdated or has a hole in it. */
    synchronized boolean stateReadBefore(Instant time) {
        return stateAt.isBefore(time);
    }

    synchronized boolean flowsEndBefore(Instant time) {
        return flowsUntil.isBefore(time) && readingFlows.isDone();
    }

    private boolean isBehindFreeze(PayeeState read) {
        return read.freeze() instanceof Measurement.Measured<?> freeze && freeze.block() < freezeBlock;
    }

    private static Instant readAt(PayeeState read) {
        if (read.code() instanceof Measurement.Measured<?> code
                && read.freeze() instanceof Measurement.Measured<?> freeze) {
            return code.measuredAt().isBefore(freeze.measuredAt()) ? code.measuredAt() : freeze.measuredAt();
        }
        return Instant.EPOCH;
    }
}

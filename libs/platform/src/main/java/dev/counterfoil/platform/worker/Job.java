package dev.counterfoil.platform.worker;

import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.problem.Problem;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Takes one task's steps, each under the task's lock, and answers those who asked for a run. */
final class Job implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Job.class);
    private static final Duration WHILE_TAKEN = Duration.ofMillis(250);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(5);

    private final Task task;
    private final Supplier<Session> locks;
    private final Logbook logbook;
    private final Loop loop;
    private final List<Demand> demands = new ArrayList<>();
    private boolean failing;

    /** With no time, it waits only for what is due anyway. */
    private record Demand(@Nullable Instant at, CompletableFuture<String> result) {}

    Job(Task task, Supplier<Session> locks, Logbook logbook) {
        this.task = task;
        this.locks = locks;
        this.logbook = logbook;
        this.loop = new Loop(task.duty().label(), this::attempt);
    }

    void start() {
        logbook.expect(task.duty());
        loop.start();
    }

    void wake() {
        loop.wake();
    }

    /** Gives the result of the first step from now that leaves nothing due. */
    synchronized CompletableFuture<String> drain(boolean everythingIsDue) {
        var demand = new Demand(
                everythingIsDue ? Instant.now().truncatedTo(ChronoUnit.MICROS) : null, new CompletableFuture<>());
        demands.add(demand);
        loop.wake();
        return demand.result();
    }

    private synchronized List<Demand> waiting() {
        return List.copyOf(demands);
    }

    private synchronized void answered(List<Demand> served) {
        demands.removeAll(served);
    }

    private Duration attempt() {
        List<Demand> served = waiting();
        try {
            Task.Step step = stepUnderLock(served);
            if (step == null) {
                // What woke this replica may have come too late for the other's step.
                return WHILE_TAKEN;
            }
            logbook.succeeded(task.duty(), step.result());
            failing = false;
            if (step.more()) {
                return Duration.ZERO;
            }
            answered(served);
            served.forEach(demand -> demand.result().complete(step.result()));
            return task.rest();
        } catch (RuntimeException failure) {
            Problem published = failed(failure);
            answered(served);
            served.forEach(demand -> demand.result().completeExceptionally(published));
            return Collections.min(List.of(AFTER_FAILURE, task.rest()));
        }
    }

    /** Null if another replica is taking a step. */
    private Task.@Nullable Step stepUnderLock(List<Demand> served) {
        Session session = locks.get();
        String lock = "counterfoil.task." + task.duty().name();
        if (!session.tryLock(lock)) {
            return null;
        }
        try {
            Instant demanded = null;
            for (Demand demand : served) {
                demanded = demand.at() == null ? demanded : demand.at();
            }
            return task.step(demanded);
        } finally {
            session.unlock(lock);
        }
    }

    private Problem failed(RuntimeException failure) {
        Problem published = failure instanceof Problem problem
                ? problem
                : Problem.Code.UNAVAILABLE.because("the run failed; the service's log has the cause");
        if (!loop.isFinished()) {
            logbook.failed(task.duty(), String.valueOf(published.getMessage()));
            if (!failing) {
                LOG.warnf("%s failed and will be tried again: %s", task.duty().label(), failure);
                LOG.debug("The cause in full", failure);
            }
        }
        failing = true;
        return published;
    }

    @Override
    public void close() {
        loop.close();
        waiting().forEach(demand -> demand.result()
                .completeExceptionally(Problem.Code.UNAVAILABLE.because("the service is stopping; ask again")));
    }
}

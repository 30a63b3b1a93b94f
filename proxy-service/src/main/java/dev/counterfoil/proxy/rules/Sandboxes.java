package dev.counterfoil.proxy.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.proxy.RuleContext;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.quarkus.runtime.annotations.RegisterResources;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs rules off the event loop. Each operator has engines of its own. Its agents take turns, and one agent holds at most
 * one engine, so a rule that runs away for one agent keeps no other waiting.
 */
@Singleton
@RegisterResources(globs = "proxy/sandbox.js")
@RegisterForReflection(targets = RuleContext.class)
public class Sandboxes {
    private static final int CELLS_AN_OPERATOR = 4;
    private static final int WAITING_AN_AGENT = 5000;
    private static final Duration GLANCE = Duration.ofMillis(10);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
    private static final Duration LONGEST_IDLE = Duration.ofMinutes(5);

    private final int mostCells;

    private final String harness;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition anyWork = lock.newCondition();

    /** The one that was given an engine longest ago comes first. */
    private final Map<Long, Desk> desks = new LinkedHashMap<>();

    private final Thread watchdog = new Thread(this::watch, "rules-watchdog");
    private int cells;
    private int trials;

    /** Whether an operator with work has no engine and none can be added, so that another must give one up. */
    private boolean crowded;

    /** Growing an engine's memory copies it, and the rest of the heap is needed too. */
    @Inject
    Sandboxes() throws IOException {
        this((int) Math.max(2, Math.min(256, (Runtime.getRuntime().maxMemory() >> 20) / (3 * Cell.MOST_MEGABYTES))));
    }

    Sandboxes(int mostCells) throws IOException {
        this.mostCells = mostCells;
        try (InputStream script = Objects.requireNonNull(getClass().getResourceAsStream("/proxy/sandbox.js"))) {
            harness = new String(script.readAllBytes(), UTF_8);
        }
        watchdog.setDaemon(true);
        watchdog.start();
    }

    /** Never fails: a rule that cannot be run has an error for its finding. It may complete on any thread. */
    public CompletableFuture<List<Finding>> run(Trial trial) {
        if (!trial.open()) {
            trial.finish();
        } else if (!locked(
                () -> desks.computeIfAbsent(trial.operator, first -> new Desk()).add(trial))) {
            trial.abandon("too many of this agent's calls are waiting for rules");
        }
        return trial.done;
    }

    /** One operator's engines, and the calls that wait for them. Guarded by the lock. */
    final class Desk {
        private final Map<Long, Deque<Trial>> waiting = new LinkedHashMap<>();
        private final Set<Long> served = new HashSet<>();
        private final List<Cell> own = new ArrayList<>();
        private final Condition work = lock.newCondition();

        private boolean add(Trial trial) {
            Deque<Trial> queue = waiting.computeIfAbsent(trial.agent, first -> new ArrayDeque<>());
            if (queue.size() >= WAITING_AN_AGENT) {
                return false;
            }
            queue.add(trial);
            if (trials++ == 0) {
                anyWork.signal();
            }
            if (!served.contains(trial.agent)) {
                work.signal();
            }
            return true;
        }

        /** Hands in a trial and waits for the next. Null if the engine should end. */
        @Nullable
        Trial exchange(@Nullable Trial finished) {
            if (finished != null) {
                finished.finish();
            }
            return locked(() -> {
                if (finished != null) {
                    served.remove(finished.agent);
                    trials--;
                }
                // A new engine always gets one trial, or a crowd of operators could keep each other from any.
                return finished != null && givesWay() ? null : awaitTrial();
            });
        }

        /** The engine is gone. What its trial has still to ask goes first to the next one. */
        void left(Cell cell, @Nullable Trial unfinished) {
            boolean over = unfinished != null && !unfinished.open();
            if (over) {
                Objects.requireNonNull(unfinished).finish();
            }
            locked(() -> {
                own.remove(cell);
                cells--;
                if (unfinished != null) {
                    served.remove(unfinished.agent);
                    if (over) {
                        trials--;
                    } else {
                        waiting.computeIfAbsent(unfinished.agent, first -> new ArrayDeque<>())
                                .addFirst(unfinished);
                    }
                }
                work.signal();
                return true;
            });
        }

        private boolean givesWay() {
            boolean asked = crowded;
            crowded = false;
            return asked;
        }

        private @Nullable Trial awaitTrial() {
            try {
                Trial next = take();
                while (next == null && work.await(LONGEST_IDLE.toMillis(), TimeUnit.MILLISECONDS) && !givesWay()) {
                    next = take();
                }
                return next;
            } catch (InterruptedException late) {
                return null;
            }
        }

        private Optional<Long> nextAgent() {
            for (Long agent : waiting.keySet()) {
                if (!served.contains(agent)) {
                    return Optional.of(agent);
                }
            }
            return Optional.empty();
        }

        private @Nullable Trial take() {
            Long agent = nextAgent().orElse(null);
            Deque<Trial> queue = agent == null ? null : waiting.remove(agent);
            if (agent == null || queue == null) {
                return null;
            }
            Trial next = queue.remove();
            if (!queue.isEmpty()) {
                waiting.put(agent, queue);
            }
            served.add(agent);
            return next;
        }

        private void expire(List<Trial> expired) {
            long tooOld = System.nanoTime() - LONGEST_WAIT.toNanos();
            for (Deque<Trial> queue : waiting.values()) {
                while (!queue.isEmpty() && queue.element().askedAt - tooOld < 0) {
                    expired.add(queue.remove());
                    trials--;
                }
            }
            waiting.values().removeIf(Deque::isEmpty);
        }

        /** Whether a call waits while every engine is held up by a slow rule, or while there is none. */
        private boolean wantsCell() {
            long stuck = own.stream().filter(Cell::look).count();
            return stuck == own.size()
                    && stuck < CELLS_AN_OPERATOR
                    && nextAgent().isPresent();
        }
    }

    private void watch() {
        while (!Thread.currentThread().isInterrupted()) {
            locked(this::inspect).forEach(trial -> trial.abandon("it could not be run in time"));
            LockSupport.parkNanos(GLANCE.toNanos());
        }
    }

    /** Adds engines where they are wanted, and gives the trials that have waited too long. */
    private List<Trial> inspect() {
        while (trials == 0) {
            anyWork.awaitUninterruptibly();
        }
        var expired = new ArrayList<Trial>();
        crowded = false;
        for (Map.Entry<Long, Desk> each : List.copyOf(desks.entrySet())) {
            Desk desk = each.getValue();
            desk.expire(expired);
            boolean wanted = desk.wantsCell();
            if (wanted && cells < mostCells) {
                var cell = new Cell(harness, desk);
                desk.own.add(cell);
                cells++;
                desks.put(each.getKey(), desks.remove(each.getKey()));
                cell.thread.start();
            } else if (wanted) {
                crowded = true;
            }
        }
        desks.values().removeIf(desk -> desk.own.isEmpty() && desk.waiting.isEmpty());
        if (crowded) {
            desks.values().stream()
                    .filter(desk -> lock.hasWaiters(desk.work))
                    .findFirst()
                    .ifPresent(desk -> desk.work.signal());
        }
        return expired;
    }

    private <T extends @Nullable Object> T locked(Supplier<T> work) {
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    @PreDestroy
    void stop() {
        watchdog.interrupt();
    }
}

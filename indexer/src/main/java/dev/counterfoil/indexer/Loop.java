package dev.counterfoil.indexer;

import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.indexer.store.Overtaken;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** A step that may block, repeated on a thread of its own. No failure ends it, and a lasting one is logged once. */
final class Loop implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Loop.class);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);
    private static final Duration AFTER_RACE = Duration.ofMillis(250);

    /** Losing a race with a reorg or a lagging node is ordinary, until it keeps happening. */
    private static final int ORDINARY_RACES = 10;

    private final Supplier<Duration> step;
    private final Thread thread;
    private final Semaphore wakes = new Semaphore(0);
    private volatile boolean closed;
    private int races;
    private boolean failing;

    /** Each step says how long to rest after it. */
    Loop(String name, Supplier<Duration> step) {
        this.step = step;
        this.thread = new Thread(this::run, name);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Cuts the current or the next rest short. */
    void wake() {
        wakes.release();
    }

    private void run() {
        try {
            while (!closed) {
                if (wakes.tryAcquire(attempt().toMillis(), TimeUnit.MILLISECONDS)) {
                    wakes.drainPermits();
                }
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private Duration attempt() {
        try {
            Duration rest = step.get();
            races = 0;
            if (failing) {
                failing = false;
                LOG.infof("%s works again", thread.getName());
            }
            return rest;
        } catch (RuntimeException failure) {
            boolean race = failure instanceof Overtaken || RpcFailure.is(failure, RpcFailure.Kind.PAST_HEAD);
            if (race && ++races < ORDINARY_RACES) {
                return AFTER_RACE;
            }
            if (!failing && !closed) {
                String cause = failure instanceof RpcFailure ? failure.getMessage() : failure.toString();
                LOG.warnf("%s is held up and will keep trying: %s", thread.getName(), cause);
                LOG.debug("The cause in full", failure);
            }
            failing = true;
            return AFTER_FAILURE;
        }
    }

    /** Takes no further step, and keeps quiet about how the present one ends. */
    void finish() {
        closed = true;
    }

    /** Returns once the thread has ended. A step that it cuts off has committed wholly or not at all. */
    @Override
    public void close() {
        finish();
        thread.interrupt();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

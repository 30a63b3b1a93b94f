package dev.counterfoil.platform.worker;

import io.quarkus.runtime.Quarkus;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** A step that may block, repeated on a thread of its own. */
public final class Loop implements AutoCloseable {
    private final Supplier<Duration> step;
    private final Thread thread;
    private final Semaphore wakes = new Semaphore(0);
    private volatile boolean closed;

    /** Each step deals with its own failures, and says how long to rest after it. */
    public Loop(String name, Supplier<Duration> step) {
        this.step = step;
        this.thread = new Thread(this::run, name);
        thread.setDaemon(true);
        // Only an Error gets this far. A process that lived on would keep its locks, and do none of the work.
        thread.setUncaughtExceptionHandler((ended, error) -> {
            Logger.getLogger(Loop.class).fatal(name + " has died, so this process stops", error);
            Quarkus.asyncExit(1);
        });
    }

    /** Does nothing if it has been started. */
    public synchronized void start() {
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        }
    }

    /** Cuts the current or the next rest short. */
    public void wake() {
        wakes.release();
    }

    private void run() {
        try {
            while (!closed) {
                if (wakes.tryAcquire(step.get().toMillis(), TimeUnit.MILLISECONDS)) {
                    wakes.drainPermits();
                }
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    /** Takes no further step. */
    public void finish() {
        closed = true;
    }

    public boolean isFinished() {
        return closed;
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

package dev.counterfoil.platform.worker;

import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import java.time.Duration;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * Background work that runs on a period and when woken, never twice at once. A wake during a run brings one more run
 * after it, so nothing that happened meanwhile is missed. A failed run is logged and waits for the next.
 */
public final class Worker implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Worker.class);

    private final Vertx vertx;
    private final String name;
    private final Supplier<Uni<?>> task;
    private final long timer;
    private boolean running;
    private boolean woken;
    private boolean closed;
    private volatile boolean failing;

    /** The first run comes after one period, or at the first {@link #wake}. */
    public Worker(Vertx vertx, String name, Duration period, Supplier<Uni<?>> task) {
        this.vertx = vertx;
        this.name = name;
        this.task = task;
        this.timer = vertx.setPeriodic(period.toMillis(), tick -> wake());
    }

    public synchronized void wake() {
        woken = running;
        if (!running && !closed) {
            running = true;
            vertx.runOnContext(
                    () -> Uni.createFrom().<Object>deferred(task).subscribe().with(done -> succeeded(), this::failed));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        vertx.cancelTimer(timer);
    }

    private void succeeded() {
        if (failing) {
            failing = false;
            LOG.infof("%s works again", name);
        }
        finished();
    }

    private void failed(Throwable failure) {
        if (!failing) {
            failing = true;
            LOG.warnf("%s failed and will be tried again: %s", name, failure);
        }
        finished();
    }

    private synchronized void finished() {
        running = false;
        if (woken) {
            wake();
        }
    }
}

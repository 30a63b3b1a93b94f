package dev.counterfoil.status.snapshot;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * Keeps the last reading of some statements. However many ask, it reads again only after a rest in proportion to what
 * a reading costs. A reading that fails leaves the one before it standing.
 */
public final class Gauge<T> {
    private static final Logger LOG = Logger.getLogger(Gauge.class);

    /** The longest that an answer is held back for a reading. One that cannot come by then is not waited for. */
    private static final Duration MOMENT = Duration.ofMillis(50);

    /** A reading this young is served while the next is under way, so a steady stream of visitors never waits. */
    private static final Duration RECENT = Duration.ofMillis(1500);

    /** A reading that costs this much is not waited for even after a run on demand. */
    private static final Duration LONG = Duration.ofMillis(250);

    private final String name;
    private final Lane lane;
    private final Function<SqlClient, Uni<T>> statements;

    private Reading<T> last = new Reading<>(null, null, null);
    private CompletableFuture<Void> reading = completedFuture(null);
    private CompletableFuture<Void> settled = completedFuture(null);
    private boolean queued;
    private long wantedAt;
    private long finishedAt;
    private Duration took = Duration.ZERO;

    /** The lesser of the last two times taken, since any one reading may have met a cold cache or a busy machine. */
    private Duration cost = Duration.ZERO;

    /** Starts its first reading. */
    public static <T> Gauge<T> start(String name, Lane lane, Function<SqlClient, Uni<T>> statements) {
        var gauge = new Gauge<>(name, lane, statements);
        gauge.queue();
        return gauge;
    }

    private Gauge(String name, Lane lane, Function<SqlClient, Uni<T>> statements) {
        this.name = name;
        this.lane = lane;
        this.statements = statements;
    }

    public synchronized Reading<T> last() {
        return last;
    }

    /**
     * Starts a reading if the gauge has had this many times its rest. Completes when no quick reading is under way, or
     * a moment after that one was asked for.
     */
    public synchronized CompletableFuture<Void> readIfRested(int times) {
        if (reading.isDone() && since(finishedAt).compareTo(lane.restAfter(cost).multipliedBy(times)) >= 0) {
            queue();
        }
        return settled.copy();
    }

    /** Reads again, rested or not. Completes with that reading, or at once if it is known to take long. */
    public synchronized CompletableFuture<Void> readNow() {
        queue();
        return cost.compareTo(LONG) < 0 ? reading.copy() : completedFuture(null);
    }

    /** For how long a reading has been wanted and has not come. */
    public synchronized Duration waiting() {
        return reading.isDone() ? Duration.ZERO : since(wantedAt);
    }

    private synchronized void queue() {
        if (!queued) {
            queued = true;
            wantedAt = reading.isDone() ? System.nanoTime() : wantedAt;
            reading = lane.queue(this::read, cost);
            boolean recent = last.at() != null && since(finishedAt).compareTo(RECENT) < 0;
            if (!recent && lane.backlog().compareTo(MOMENT) < 0) {
                settled = reading.copy().completeOnTimeout(null, MOMENT.toMillis(), MILLISECONDS);
            }
        }
    }

    private void read() {
        synchronized (this) {
            queued = false;
        }
        long began = System.nanoTime();
        Instant at = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        try {
            keep(new Reading<>(lane.read(statements), at, null), since(began));
        } catch (RuntimeException failure) {
            Fault fault = Fault.of(failure);
            if (fault != Fault.NO_ANSWER && fault != last().fault()) {
                LOG.warnf("The status of %s cannot be read: %s", name, failure);
            }
            keep(last().failed(fault), fault == Fault.NO_ANSWER ? took : since(began));
        }
    }

    private synchronized void keep(Reading<T> newest, Duration time) {
        last = newest;
        finishedAt = System.nanoTime();
        cost = time.compareTo(took) < 0 ? time : took;
        took = time;
    }

    private static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }
}

package dev.counterfoil.indexer.claims;

import dev.counterfoil.platform.database.Session;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The threads that work on lanes. A shift can outlast many steps of the sweep, so it holds a lock of its own, which
 * keeps other replicas off its host.
 */
@Singleton
class Crew {
    private final Shift shift;
    private final SweepSession locks;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "claims");
        thread.setDaemon(true);
        return thread;
    });
    private final Set<String> busy = ConcurrentHashMap.newKeySet();
    private final Semaphore news = new Semaphore(0);
    private final AtomicLong checked = new AtomicLong();
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

    Crew(Shift shift, SweepSession locks) {
        this.shift = shift;
        this.locks = locks;
    }

    /** The lanes that are being worked on. Throws, once, whatever ended a shift badly. */
    Set<String> busy() {
        Set<String> lanes = Set.copyOf(busy);
        RuntimeException failed = failure.getAndSet(null);
        if (failed != null) {
            throw failed;
        }
        return lanes;
    }

    /** How many checks this process has committed. */
    long checked() {
        return checked.get();
    }

    /** Starts a shift, unless one is on this lane already, here or in another replica. */
    boolean start(String lane) {
        Session session = locks.get();
        String lock = "counterfoil.claims." + lane;
        if (busy.contains(lane) || !session.tryLock(lock)) {
            return false;
        }
        busy.add(lane);
        threads.execute(() -> {
            try {
                work(lane, session, lock);
            } catch (RuntimeException e) {
                failure.set(e);
            } finally {
                busy.remove(lane);
                stir();
            }
        });
        return true;
    }

    /** Waits until a shift ends or {@link #stir} is called, if neither has happened since the last wait. */
    void awaitNews(Duration most) {
        try {
            if (news.tryAcquire(most.toMillis(), TimeUnit.MILLISECONDS)) {
                news.drainPermits();
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    void stir() {
        news.release();
    }

    private void work(String lane, Session session, String lock) {
        try {
            checked.addAndGet(shift.work(lane));
        } finally {
            session.unlock(lock);
        }
    }

    void stop(@Observes ShutdownEvent event) {
        threads.shutdownNow();
    }
}

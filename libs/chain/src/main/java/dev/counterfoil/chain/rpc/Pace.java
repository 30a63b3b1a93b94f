package dev.counterfoil.chain.rpc;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * When the next request may go to one node. Times are milliseconds on any monotonic clock.
 *
 * <p>Nothing waits until the node refuses. Its rate is then taken to be what it accepted in the last second, and all
 * but checks are spaced evenly at a part of that. After a refusal a check retries well before other work resumes. That
 * is how a Gate gets through beside an indexer in another process: both are refused, and the indexer stands back.
 */
final class Pace {
    private static final long SECOND = 1000;

    /** Just under five a second, in case refused requests count against the limit too. */
    private static final long CHECK_PAUSE = 210;

    /** Outlasts a one-second window by more than a check's pause. */
    private static final long OTHERS_PAUSE = 1300;

    private static final double OTHERS_SHARE = 0.6;
    private static final double LOWEST_RATE = 3;

    /** One refusal may be another client's doing, so it lowers a known rate no further than this. */
    private static final double STEEPEST_FALL = 0.9;

    /** The rate creeps up at first and then ever faster: it has doubled after this long. */
    private static final double DOUBLED_AFTER = 30 * SECOND;

    private static final long FORGOTTEN_AFTER = 120 * SECOND;

    /** Refusing everything for this long is no limit by the second, but a quota that has run out. */
    private static final long SPENT_AFTER = 3 * SECOND;

    private final Deque<Long> accepted = new ArrayDeque<>();
    // Volatile, as any thread may ask whether the node is limited.
    private volatile double rate;
    private volatile long learntAt;
    private boolean refusing;
    private long refusingSince;
    private long nextCheck = Long.MIN_VALUE;
    private long nextOther = Long.MIN_VALUE;

    boolean limited(long now) {
        return rate > 0 && now - learntAt < FORGOTTEN_AFTER;
    }

    boolean spent(long now) {
        return refusing && now - refusingSince >= SPENT_AFTER;
    }

    long earliest(Priority priority) {
        return priority == Priority.CHECK ? nextCheck : nextOther;
    }

    void sent(Priority priority, long now) {
        if (priority == Priority.CHECK) {
            // One at a time until the node accepts again.
            nextCheck = refusing ? now + CHECK_PAUSE : now;
        } else if (limited(now)) {
            double age = (now - learntAt) / DOUBLED_AFTER;
            nextOther = now + (long) (SECOND / (OTHERS_SHARE * rate * Math.pow(2, age * age)));
        }
    }

    void accepted(long now) {
        accepted.addLast(now);
        forget(now);
        refusing = false;
        nextCheck = Math.min(nextCheck, now);
    }

    void refused(Priority priority, long now) {
        forget(now);
        if (!limited(now)) {
            rate = Math.max(LOWEST_RATE, accepted.size());
            learntAt = now;
        } else if (now - learntAt >= SECOND) {
            rate = Math.max(LOWEST_RATE, Math.max(accepted.size(), rate * STEEPEST_FALL));
            learntAt = now;
        } else {
            // Refusals come back sooner than the answers that were accepted before them.
            rate = Math.max(rate, accepted.size());
        }
        if (!refusing) {
            refusing = true;
            refusingSince = now;
        }
        nextCheck = now + CHECK_PAUSE;
        // Here a waiting check goes first anyway. A long pause would let a stream of them stop the head being followed.
        nextOther = Math.max(nextOther, now + (priority == Priority.CHECK ? CHECK_PAUSE : OTHERS_PAUSE));
    }

    private void forget(long now) {
        while (!accepted.isEmpty() && now - accepted.getFirst() > SECOND) {
            accepted.removeFirst();
        }
    }
}

package dev.counterfoil.testkit.rpc;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/** Admits at most so many requests in any one second. A refused one does not count. */
final class RateLimit {
    private static final long WINDOW = TimeUnit.SECONDS.toNanos(1);

    private final int perSecond;
    private final boolean countsBatchEntries;
    private final Deque<Long> admitted = new ArrayDeque<>();

    RateLimit(int perSecond, boolean countsBatchEntries) {
        this.perSecond = perSecond;
        this.countsBatchEntries = countsBatchEntries;
    }

    /** How many of a request's entries, from the first, are served. */
    synchronized int admit(int entries, long nanoTime) {
        while (!admitted.isEmpty() && nanoTime - admitted.getFirst() >= WINDOW) {
            admitted.removeFirst();
        }
        int granted = Math.min(countsBatchEntries ? entries : 1, perSecond - admitted.size());
        for (int i = 0; i < granted; i++) {
            admitted.addLast(nanoTime);
        }
        return countsBatchEntries || granted == 0 ? granted : entries;
    }
}

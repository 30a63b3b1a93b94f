package dev.counterfoil.chain.rpc;

import java.time.Duration;

/** Who is waiting for a call. {@link #CHECK} always goes first; on a slow node the rest share what is left 2:1:1. */
public enum Priority {
    /** A payee's state, for a check that is waiting. */
    CHECK(0, 3, 5),
    /** Following the head. */
    HEAD(1, 10, 20),
    /** Flows and refresh-ahead. */
    BACKGROUND(2, 20, 60),
    BACKFILL(2, 30, 120);

    /** What a turn costs this priority: the more, the fewer turns it gets. */
    final int stride;

    /** For one attempt. */
    final Duration timeout;

    /** For the whole call, with its time in the queue and its retries. */
    final Duration patience;

    Priority(int stride, int timeoutSeconds, int patienceSeconds) {
        this.stride = stride;
        this.timeout = Duration.ofSeconds(timeoutSeconds);
        this.patience = Duration.ofSeconds(patienceSeconds);
    }
}

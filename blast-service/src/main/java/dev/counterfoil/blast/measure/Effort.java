package dev.counterfoil.blast.measure;

import dev.counterfoil.chain.rpc.Priority;
import java.time.Duration;

/**
 * How much of the node a measurement may take.
 *
 * @param patience for each reading of state
 */
public record Effort(Priority state, Duration patience, Priority logs, int scanCalls, Duration scanTime) {
    /** Behind the checks, the head and whoever has a token. */
    public static final Effort ANONYMOUS =
            new Effort(Priority.BACKFILL, Duration.ofSeconds(10), Priority.BACKFILL, 10, Duration.ofSeconds(4));

    public static final Effort ASKED =
            new Effort(Priority.BACKGROUND, Duration.ofSeconds(10), Priority.BACKGROUND, 30, Duration.ofSeconds(4));

    /** After a new approval, which the index has already found. */
    public static final Effort PROMPT =
            new Effort(Priority.HEAD, Duration.ofSeconds(20), Priority.HEAD, 3, Duration.ofSeconds(2));

    /** Short enough in time that a new approval is not kept waiting behind a batch. */
    public static Effort sweep(int scanCalls) {
        return new Effort(
                Priority.BACKGROUND, Duration.ofSeconds(30), Priority.BACKFILL, scanCalls, Duration.ofSeconds(10));
    }
}

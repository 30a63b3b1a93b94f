package dev.counterfoil.platform.worker;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Scheduled work. {@link Jobs} finds every bean of this type and takes its steps on a thread of its own, in one replica
 * at a time. Replicas take turns and any can die mid-step, so what is due must be known from the database alone.
 */
public interface Task {
    Duty duty();

    /** How long to rest, unless woken, after a step that left nothing due. */
    Duration rest();

    /**
     * Does some of what is due, in seconds rather than minutes. It may block, and is interrupted at shutdown. The detail
     * of a {@code Problem} that it throws is published; any other failure is only logged.
     *
     * @param demanded when an admin asked for a run: whatever was last done before then is due, and the same time is
     *     passed until a step leaves nothing due
     */
    Step step(@Nullable Instant demanded);

    /**
     * How a step ended.
     *
     * @param result one public sentence, without any stranger's text
     * @param more whether something is still due
     */
    record Step(String result, boolean more) {}
}

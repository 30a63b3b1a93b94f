package dev.counterfoil.indexer.store;

import dev.counterfoil.platform.worker.WorkConfig;
import jakarta.inject.Singleton;
import java.time.Instant;

/**
 * The latest due time that this process takes up. A run from cron leaves what falls due after its start to the next
 * run, since a host that takes longer than a round would always have something due.
 */
@Singleton
public class Horizon {
    private static final Instant NONE = Instant.parse("9999-01-01T00:00:00Z");

    private final Instant latest;

    public Horizon(WorkConfig config) {
        this.latest = config.once() ? Instant.now() : NONE;
    }

    public Instant latest() {
        return latest;
    }
}

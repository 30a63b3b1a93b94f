package dev.counterfoil.index;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** What is indexed. */
@ConfigMapping(prefix = "counterfoil.index")
public interface IndexConfig {
    /** A wallet's history is complete once this many days of it are in. */
    @WithDefault("30")
    int historyDays();

    /** Backfill then goes on at a gentle pace, to this many days. */
    @WithDefault("180")
    int maxHistoryDays();

    /** Whether the identity registry is indexed. */
    @WithDefault("true")
    boolean registry();

    /** How many registrations, over all chains, may be tracked because someone asked about them. */
    @WithDefault("1000")
    int maxAsked();

    /** How often a node is asked for its head. This sees a block within a second, at under half a free node's rate. */
    @WithDefault("850ms")
    Duration pollInterval();
}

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

    /** Whether the three ERC-8004 registries are indexed. */
    @WithDefault("true")
    boolean registry();

    /** Whether every wallet that is or was bound to a registration is tracked, asked about or not. */
    @WithDefault("false")
    boolean census();

    /** Whether every block is read a second time, to catch logs that a node left out without an error. */
    @WithDefault("true")
    boolean readTwice();

    /** How many registrations, over all chains, may be tracked because someone asked about them. */
    @WithDefault("1000")
    int maxAsked();

    /** The least time between two polls for a node's head. They are further apart while no block is due. */
    @WithDefault("1s")
    Duration pollInterval();
}

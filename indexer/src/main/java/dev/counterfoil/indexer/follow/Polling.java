package dev.counterfoil.indexer.follow;

import dev.counterfoil.chain.ChainProfile;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** When to ask a node for its head. Every call that is spared is one more for backfill behind a rate limit. */
final class Polling {
    /** A block reaches a node some time after its timestamp. */
    private static final Duration ARRIVAL = Duration.ofMillis(700);

    private Polling() {}

    /** When the next block is due. Whatever the two clocks say, that is at most one block's time away. */
    static Instant next(ChainProfile profile, Duration shortest, Instant asked, Instant headTime) {
        Instant soonest = asked.plus(shortest);
        if (profile.minesOnDemand()) {
            return soonest;
        }
        Instant due = Collections.min(List.of(headTime.plus(ARRIVAL), asked)).plus(profile.blockTime());
        return Collections.max(List.of(soonest, due));
    }
}

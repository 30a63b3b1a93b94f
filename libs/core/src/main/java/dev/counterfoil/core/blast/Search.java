package dev.counterfoil.core.blast;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far back from the measured block a wallet's approval logs were read without a gap.
 *
 * @param complete whether the listed tokens' logs were read from the chain's first block
 * @param sinceBlock of the listed tokens; null if not even the measured block was read
 * @param since that block's time, or the epoch if the search is complete
 * @param otherTokensSinceBlock the same for every other token
 * @param stopped why it went no further; null if it has nothing left to read
 */
public record Search(
        boolean complete,
        @Nullable Long sinceBlock,
        @Nullable Instant since,
        @Nullable Long otherTokensSinceBlock,
        @Nullable String stopped) {}

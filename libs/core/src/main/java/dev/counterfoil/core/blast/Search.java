package dev.counterfoil.core.blast;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far back from the measured block a wallet's approval logs were read without a gap.
 *
 * @param complete whether the listed tokens' logs were read from the chain's first block
 * @param sinceBlock of all listed tokens, wrapped coins included; null if not even the measured block was read
 * @param since that block's time, or the epoch if the search is complete
 * @param indexedSince from when the index has those of the profile's tokens and Permit2; null for an untracked wallet
 * @param otherTokensSinceBlock as {@code sinceBlock}, for every other token
 * @param stopped why it went no further; null if it has nothing left to read
 */
public record Search(
        boolean complete,
        @Nullable Long sinceBlock,
        @Nullable Instant since,
        @Nullable Instant indexedSince,
        @Nullable Long otherTokensSinceBlock,
        @Nullable String stopped) {}

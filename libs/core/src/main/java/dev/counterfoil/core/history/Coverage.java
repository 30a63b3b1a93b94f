package dev.counterfoil.core.history;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How much of an agent's past is indexed, taken over its least covered wallet.
 *
 * @param complete whether the whole look-back period is in; true for an agent with no wallet
 * @param since every transfer from this time on is in; null if there is no wallet, or one is not tracked yet
 * @param waitSeconds an estimate of how long until it is complete; null when it is, or when there is no rate to go by
 */
public record Coverage(
        boolean complete, @Nullable Instant since, @Nullable Long waitSeconds) {}

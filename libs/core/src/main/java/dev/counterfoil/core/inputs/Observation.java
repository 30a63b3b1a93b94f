package dev.counterfoil.core.inputs;

import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One source's reading of a signal.
 *
 * @param age in seconds; a little below zero if the source's clock is ahead
 * @param observedAt null if the row gave only an age
 * @param signature empty if there is none
 */
record Observation(
        Name source,
        BigDecimal value,
        BigDecimal age,
        @Nullable Instant observedAt,
        String signature) {}

package dev.counterfoil.index;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.history.History;
import java.time.Instant;

/**
 * What the index knows of an agent on one chain.
 *
 * @param history shared and live: it holds every covered transfer through {@code block}, and takes in later ones
 * @param block zero, with the epoch as {@code measuredAt}, before the chain has a cursor
 */
public record Profile(History history, Coverage coverage, long block, Instant measuredAt) {}

package dev.counterfoil.index;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.history.History;
import dev.counterfoil.core.watch.Habits;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the index knows of an agent on one chain.
 *
 * @param history shared and live: it holds every covered transfer through {@code block}, and takes in later ones
 * @param habits shared and live too; null while a long history is still being fed to them
 * @param block zero, with the epoch as {@code measuredAt}, before the chain has a cursor
 */
public record Profile(History history, @Nullable Habits habits, Coverage coverage, long block, Instant measuredAt) {}

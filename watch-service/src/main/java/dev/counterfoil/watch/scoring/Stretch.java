package dev.counterfoil.watch.scoring;

import dev.counterfoil.index.Subject;
import dev.counterfoil.index.Trail;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run of one agent's positions: what the index shows there, and the scores that were given there before.
 *
 * @param mark where it starts
 * @param habits as saved at that mark; null at the start of a history
 * @param reached the position at which it stops
 * @param end whether the index has nothing after it
 */
record Stretch(
        Subject subject,
        Trail trail,
        Mark mark,
        @Nullable Buffer habits,
        List<Trail.Event> events,
        List<Stored> stored,
        long reached,
        boolean end) {}

package dev.counterfoil.index;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happened after a position. Apply the rewind first, then the outflows.
 *
 * @param next where to go on from; an epoch other than the one asked with means that the feed began again
 * @param more whether further outflows are waiting; until they are read, {@code finalTime} proves nothing absent
 * @param rewoundTo outflows read earlier from blocks above this one are void; the same rewind may be told twice
 * @param finalTime the chain is indexed and final up to this time
 */
public record Changes(
        Position next, boolean more, @Nullable Long rewoundTo, List<Outflow> outflows, Instant finalTime) {}

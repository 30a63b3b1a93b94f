package dev.counterfoil.index;

import java.util.UUID;

/** A place in one chain's {@link Outflows}. The epoch changes when the index is rebuilt. */
public record Position(UUID epoch, long seq) {}

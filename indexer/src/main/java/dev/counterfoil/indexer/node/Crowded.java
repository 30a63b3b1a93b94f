package dev.counterfoil.indexer.node;

/** A range that the node would serve, in several calls, holds more logs than should be in memory at once. */
public final class Crowded extends RuntimeException {
    public Crowded() {
        super("too many logs for one step", null, false, false);
    }
}

package dev.counterfoil.indexer.store;

/** The chain or the index changed under a step, so what the step read is void. The next one starts afresh. */
public final class Overtaken extends RuntimeException {
    public Overtaken(String what) {
        super(what, null, false, false);
    }
}

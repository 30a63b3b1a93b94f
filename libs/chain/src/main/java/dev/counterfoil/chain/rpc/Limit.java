package dev.counterfoil.chain.rpc;

import java.util.OptionalLong;

/** How much one node takes at once, be it blocks in a call or calls in a batch, as learnt from its answers. */
final class Limit {
    private static final int SUCCESSES_TO_GROW = 8;

    private long size;
    private long ceiling;
    private int successes;

    Limit(long size, long ceiling) {
        this.size = size;
        this.ceiling = ceiling;
    }

    synchronized long size() {
        return size;
    }

    synchronized void served(long asked) {
        if (asked >= size && ++successes >= SUCCESSES_TO_GROW) {
            size = Math.min(ceiling, size * 2);
            successes = 0;
        }
    }

    /** The node has a rule against this much, so this much is never asked again. */
    synchronized void forbidden(long asked, OptionalLong hint) {
        ceiling = Math.min(ceiling, below(asked, hint));
        size = Math.min(size, ceiling);
    }

    /** A passing trouble: the size falls to this, and grows back. */
    synchronized void lowerTo(long smaller) {
        size = Math.max(1, Math.min(size, smaller));
        successes = 0;
    }

    /** The node's hint if it can be true, or else the next of 1, 2, 5, 10, 20 and so on, as limits are round. */
    static long below(long refused, OptionalLong hint) {
        if (hint.isPresent() && hint.getAsLong() < refused) {
            return hint.getAsLong();
        }
        long power = 1;
        while (power * 10 < refused) {
            power *= 10;
        }
        return power * 5 < refused ? power * 5 : power * 2 < refused ? power * 2 : power;
    }
}

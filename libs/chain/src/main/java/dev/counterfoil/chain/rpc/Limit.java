package dev.counterfoil.chain.rpc;

import java.util.OptionalLong;

/**
 * How much one node takes at once, be it blocks in a call or calls in a batch, as learnt from its answers. Times are
 * milliseconds on any monotonic clock.
 */
final class Limit {
    private static final int SUCCESSES_TO_GROW = 8;
    private static final long GUESS_LASTS = 5 * 60 * 1000;

    private long size;
    private long ceiling;
    private long guess;
    private long guessEnds = Long.MIN_VALUE;
    private int successes;

    Limit(long size, long ceiling) {
        this.size = size;
        this.ceiling = ceiling;
    }

    synchronized long size() {
        return size;
    }

    synchronized void served(long asked, long now) {
        if (asked >= size && ++successes >= SUCCESSES_TO_GROW) {
            size = Math.min(most(now), size * 2);
            successes = 0;
        }
    }

    /** A limit that the node states is kept. One that we guess expires, as the refusal may have meant something else. */
    synchronized void forbidden(long asked, OptionalLong hint, long now) {
        if (hint.isPresent() && hint.getAsLong() < asked) {
            ceiling = Math.min(ceiling, hint.getAsLong());
        } else {
            guess = Math.min(most(now), roundBelow(asked));
            guessEnds = now + GUESS_LASTS;
        }
        size = Math.min(size, most(now));
    }

    /** A passing trouble: the size falls to this, and grows back. */
    synchronized void lowerTo(long smaller) {
        size = Math.max(1, Math.min(size, smaller));
        successes = 0;
    }

    private long most(long now) {
        return now < guessEnds ? Math.min(ceiling, guess) : ceiling;
    }

    /** The next lower of 1, 2, 5, 10, 20 and so on, as limits are round. */
    private static long roundBelow(long refused) {
        long power = 1;
        while (power * 10 < refused) {
            power *= 10;
        }
        return power * 5 < refused ? power * 5 : power * 2 < refused ? power * 2 : power;
    }
}

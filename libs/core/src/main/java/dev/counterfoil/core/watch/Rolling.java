package dev.counterfoil.core.watch;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/**
 * A sum over a window that moves a slot at a time, and the most that it ever was before the present window began. What
 * is happening now therefore never raises the record that it is measured against.
 */
final class Rolling {
    private final long slotSeconds;

    /** Newest slot first. */
    private final long[] added;

    /** The window's sum as each slot ended. */
    private final long[] reached;

    private final Peak earlier = new Peak();
    private long newest;

    Rolling(int slots, long slotSeconds) {
        this.slotSeconds = slotSeconds;
        this.added = new long[slots];
        this.reached = new long[slots];
    }

    /** For sums of non-negative numbers, which stop at the largest and never wrap. */
    static long plus(long one, long other) {
        return one + other < 0 ? Long.MAX_VALUE : one + other;
    }

    void add(long time, long value) {
        int kept = kept(time);
        int gone = added.length - kept;
        for (int age = added.length - 1; age >= kept; age--) {
            if (reached[age] > 0) {
                earlier.add((newest - age) * slotSeconds, reached[age]);
            }
        }
        for (int age = added.length - 1; gone > 0 && age >= 0; age--) {
            added[age] = age < gone ? 0 : added[age - gone];
            reached[age] = age < gone ? 0 : reached[age - gone];
        }
        newest = time / slotSeconds;
        added[0] = plus(added[0], value);
        reached[0] = sum(time);
    }

    long sum(long time) {
        long sum = 0;
        for (int age = kept(time) - 1; age >= 0; age--) {
            sum = plus(sum, added[age]);
        }
        return sum;
    }

    long peakBefore(long time) {
        long peak = earlier.value();
        for (int age = kept(time); age < reached.length; age++) {
            peak = Math.max(peak, reached[age]);
        }
        return peak;
    }

    /** How many slots are still in the window at a time that is not before the last one added. */
    private int kept(long time) {
        return (int) Math.max(0, added.length - (time / slotSeconds - newest));
    }

    void write(ByteArrayOutputStream out) {
        Packed.write(out, newest);
        Packed.write(out, added);
        Packed.write(out, reached);
        earlier.write(out);
    }

    void read(ByteBuffer in) {
        newest = Packed.number(in);
        Packed.fill(in, added);
        Packed.fill(in, reached);
        earlier.read(in);
    }
}

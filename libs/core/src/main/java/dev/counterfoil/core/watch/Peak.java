package dev.counterfoil.core.watch;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/**
 * The greatest value of the last twelve 30-day periods that had any. One huge payment therefore stops excusing others
 * after a year, and an agent that falls silent keeps its measure.
 */
final class Peak {
    static final int PERIODS = 12;
    static final long PERIOD_SECONDS = 30 * Seconds.DAY;

    private final long[] greatest = new long[PERIODS];
    private long period;

    void add(long time, long value) {
        if (time / PERIOD_SECONDS > period) {
            period = time / PERIOD_SECONDS;
            System.arraycopy(greatest, 0, greatest, 1, PERIODS - 1);
            greatest[0] = 0;
        }
        greatest[0] = Math.max(greatest[0], value);
    }

    long value() {
        long peak = 0;
        for (long each : greatest) {
            peak = Math.max(peak, each);
        }
        return peak;
    }

    void write(ByteArrayOutputStream out) {
        Packed.write(out, period);
        Packed.write(out, greatest);
    }

    void read(ByteBuffer in) {
        period = Packed.number(in);
        Packed.fill(in, greatest);
    }
}

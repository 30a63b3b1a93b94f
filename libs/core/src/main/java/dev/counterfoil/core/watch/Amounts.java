package dev.counterfoil.core.watch;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.LongStream;

/** The distribution of an agent's payments, in micro-dollars, counted in bands that end at round amounts. */
final class Amounts {
    static final int PERCENTILE = 99;

    private static final long[] BAND_ENDS = LongStream.concat(
                    LongStream.iterate(100, decade -> decade <= 10_000_000_000_000_000L, decade -> decade * 10)
                            .flatMap(decade ->
                                    LongStream.of(10, 15, 20, 30, 50, 70).map(step -> step * decade)),
                    LongStream.of(Long.MAX_VALUE))
            .toArray();

    private final long[] counts = new long[BAND_ENDS.length];
    private long count;

    /** The percentile's band, and how many payments lie above it. */
    private int band;

    private long above;

    void add(long micros) {
        int found = Arrays.binarySearch(BAND_ENDS, micros);
        int its = found < 0 ? ~found : found;
        counts[its]++;
        count++;
        above += its > band ? 1 : 0;
        long allowed = count * (100 - PERCENTILE) / 100;
        while (above > allowed) {
            above -= counts[++band];
        }
        while (band > 0 && above + counts[band] <= allowed) {
            above += counts[band--];
        }
    }

    long count() {
        return count;
    }

    /** The least round amount that 99% of the payments did not exceed. */
    long ceiling() {
        return BAND_ENDS[band];
    }

    void write(ByteArrayOutputStream out) {
        Packed.write(out, count, band, above);
        Packed.write(out, counts);
    }

    void read(ByteBuffer in) {
        count = Packed.number(in);
        band = (int) Packed.number(in);
        above = Packed.number(in);
        Packed.fill(in, counts);
    }
}

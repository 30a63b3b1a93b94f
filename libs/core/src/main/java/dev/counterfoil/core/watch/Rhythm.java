package dev.counterfoil.core.watch;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** When an agent pays. A busy hour counts once, so that one batch does not make a habit. */
final class Rhythm {
    private static final int HOURS = 24;

    private final long[] byHourOfDay = new long[HOURS];
    private long activeHours;
    private long first;
    private long last;
    private long longestGap;

    void add(long time) {
        if (activeHours == 0) {
            first = time;
        } else {
            longestGap = Math.max(longestGap, time - last);
        }
        if (activeHours == 0 || time / Seconds.HOUR != last / Seconds.HOUR) {
            byHourOfDay[hourOfDay(time)]++;
            activeHours++;
        }
        last = time;
    }

    static int hourOfDay(long time) {
        return (int) (time / Seconds.HOUR % HOURS);
    }

    /** In how many clock hours it has paid. */
    long activeHours() {
        return activeHours;
    }

    /** How many of those were at this hour of the day, or one either side. */
    long activeHoursAround(long time) {
        int hour = hourOfDay(time);
        return byHourOfDay[(hour + HOURS - 1) % HOURS] + byHourOfDay[hour] + byHourOfDay[(hour + 1) % HOURS];
    }

    /** Seconds since its first payment. */
    long age(long time) {
        return activeHours == 0 ? 0 : time - first;
    }

    long last() {
        return last;
    }

    long longestGap() {
        return longestGap;
    }

    void write(ByteArrayOutputStream out) {
        Packed.write(out, activeHours, first, last, longestGap);
        Packed.write(out, byHourOfDay);
    }

    void read(ByteBuffer in) {
        activeHours = Packed.number(in);
        first = Packed.number(in);
        last = Packed.number(in);
        longestGap = Packed.number(in);
        Packed.fill(in, byHourOfDay);
    }
}

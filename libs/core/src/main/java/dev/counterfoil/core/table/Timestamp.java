package dev.counterfoil.core.table;

import dev.counterfoil.core.value.InvalidInput;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads a time written year first, or as Unix seconds. It is a scanner because a file may hold millions. */
final class Timestamp {
    private static final long YEAR_10000 = 253_402_300_800L;

    private final String text;
    private int at;

    private Timestamp(String text) {
        this.text = text;
    }

    /** With no {@code assumed} zone, the text must name its own. */
    static Instant parse(String text, @Nullable ZoneOffset assumed) {
        try {
            var scanner = new Timestamp(text);
            Instant time = scanner.digitsAhead() == 4 ? scanner.calendar(assumed) : scanner.unix();
            if (scanner.at < text.length()) {
                throw malformed();
            } else if (time.getEpochSecond() < 0 || time.getEpochSecond() >= YEAR_10000) {
                throw new InvalidInput("expected a time in the years 1970 to 9999");
            }
            return time;
        } catch (DateTimeException e) {
            throw new InvalidInput("there is no such date, time or zone");
        }
    }

    private Instant unix() {
        if (digitsAhead() == 13) {
            throw new InvalidInput("this looks like Unix milliseconds; give seconds, which may have a fraction");
        }
        return Instant.ofEpochSecond(digits(9, 12), nanos());
    }

    private Instant calendar(@Nullable ZoneOffset assumed) {
        LocalDate date = LocalDate.of((int) digits(4, 4), after("-/", 1), after("-/", 1));
        LocalTime clock = LocalTime.MIDNIGHT;
        if (at + 1 < text.length() && isDigit(at + 1) && take("Tt ")) {
            int hour = (int) digits(1, 2);
            int minute = after(":", 2);
            clock = take(":") ? LocalTime.of(hour, minute, (int) digits(2, 2), nanos()) : LocalTime.of(hour, minute);
        }
        return date.atTime(clock).toInstant(zone(assumed));
    }

    private ZoneOffset zone(@Nullable ZoneOffset assumed) {
        if (at == text.length()) {
            if (assumed == null) {
                throw new InvalidInput("this time has no zone; add Z for UTC, or an offset such as +02:00");
            }
            return assumed;
        }
        take(" ");
        if (text.regionMatches(true, at, "UTC", 0, 3)) {
            at += 3;
            return ZoneOffset.UTC;
        } else if (take("Zz")) {
            return ZoneOffset.UTC;
        }
        int sign = text.startsWith("-", at) ? -1 : 1;
        int hours = after("-+", 2);
        int minutes = take(":") || at < text.length() ? (int) digits(2, 2) : 0;
        return ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes);
    }

    private int nanos() {
        if (!take(".,")) {
            return 0;
        }
        int start = at;
        int nanos = (int) digits(1, 9);
        for (int place = at - start; place < 9; place++) {
            nanos *= 10;
        }
        return nanos;
    }

    /** One of the separators, and then up to two digits. */
    private int after(String separators, int least) {
        if (!take(separators)) {
            throw malformed();
        }
        return (int) digits(least, 2);
    }

    private long digits(int least, int most) {
        int start = at;
        long number = 0;
        while (at - start < most && isDigit(at)) {
            number = number * 10 + (text.charAt(at++) - '0');
        }
        if (at - start < least) {
            throw malformed();
        }
        return number;
    }

    private int digitsAhead() {
        int end = at;
        while (isDigit(end)) {
            end++;
        }
        return end - at;
    }

    private boolean isDigit(int index) {
        return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
    }

    private boolean take(String anyOf) {
        boolean found = at < text.length() && anyOf.indexOf(text.charAt(at)) >= 0;
        at += found ? 1 : 0;
        return found;
    }

    private static InvalidInput malformed() {
        return new InvalidInput("expected a time with the year first, such as 2027-01-31T14:05:00Z, or Unix seconds");
    }
}

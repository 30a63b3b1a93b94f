package dev.counterfoil.core.policy;

import dev.counterfoil.core.value.InvalidInput;
import java.time.Duration;
import java.time.Period;
import java.time.format.DateTimeParseException;
import java.util.Locale;

/** Rolling periods, written as ISO 8601 durations. */
public final class Periods {
    private static final Duration LONGEST = Duration.ofDays(3660);

    private Periods() {}

    /** A month is 31 days and a year 366, so that a cap holds over every calendar month and year. */
    static Duration parse(String text) {
        String[] halves = text.toUpperCase(Locale.ROOT).split("T", 2);
        try {
            Period days = halves.length == 2 && halves[0].equals("P") ? Period.ZERO : Period.parse(halves[0]);
            Duration time = halves.length == 2 ? Duration.parse("PT" + halves[1]) : Duration.ZERO;
            Duration period = time.plusDays(366L * days.getYears() + 31L * days.getMonths() + days.getDays());
            if (text.contains("-") || period.isZero() || period.toNanosPart() != 0 || period.compareTo(LONGEST) > 0) {
                throw new InvalidInput("a period is a whole number of seconds, from one second to ten years");
            }
            return period;
        } catch (DateTimeParseException | ArithmeticException e) {
            throw new InvalidInput("expected an ISO 8601 duration such as PT1H, P1D or P30D");
        }
    }

    /** The ISO 8601 form, in days where they are whole. */
    public static String format(Duration period) {
        return period.toSeconds() % 86_400 == 0 ? "P" + period.toDays() + "D" : period.toString();
    }

    static String describe(Duration period) {
        long seconds = period.toSeconds();
        if (seconds % 86_400 == 0) {
            return counted(period.toDays(), "day");
        } else if (seconds % 3600 == 0) {
            return counted(period.toHours(), "hour");
        }
        return seconds % 60 == 0 ? counted(period.toMinutes(), "minute") : counted(seconds, "second");
    }

    private static String counted(long count, String unit) {
        return count == 1 ? unit : count + " " + unit + "s";
    }
}

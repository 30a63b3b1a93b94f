package dev.counterfoil.core.watch;

/** The scorer keeps time in whole Unix seconds, as blocks do. */
final class Seconds {
    static final long MINUTE = 60;
    static final long HOUR = 60 * MINUTE;
    static final long DAY = 24 * HOUR;

    private Seconds() {}

    /** Rounded down, for a sentence. */
    static String inWords(long seconds) {
        if (seconds < 2 * MINUTE) {
            return seconds + " s";
        } else if (seconds < 2 * HOUR) {
            return seconds / MINUTE + " minutes";
        }
        return seconds < 2 * DAY ? seconds / HOUR + " hours" : seconds / DAY + " days";
    }
}

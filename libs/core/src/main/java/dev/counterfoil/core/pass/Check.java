package dev.counterfoil.core.pass;

import java.util.Locale;

/**
 * One of a Pass's eight checks.
 *
 * @param detail a sentence in our own words
 */
public record Check(Check.Code code, Result result, String detail) {
    public enum Code {
        LEVEL,
        NO_OPEN_INCIDENT,
        RECENT_PAYMENT,
        NEWEST_PAYMENT_IN_CHARACTER,
        NO_FREEZE,
        NO_UNLIMITED_APPROVAL,
        NO_RECENT_INCIDENT,
        MONTH_IN_CHARACTER
    }

    public enum Result {
        HELD,
        FAILED,
        NOT_CHECKED
    }

    public boolean isHeld() {
        return result == Result.HELD;
    }

    /** Such as {@code no_freeze failed}. */
    public String outcome() {
        return (code + " " + result).toLowerCase(Locale.ROOT);
    }
}

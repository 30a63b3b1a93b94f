package dev.counterfoil.core.watch;

/** The scorer's thresholds, other than the {@link Signal}s' own. Times are in seconds and amounts in micro-dollars. */
final class Limits {
    static final int FEWEST_PAYMENTS = 8;
    static final int COUNTERPARTIES = 10_000;
    static final int PLANTINGS = 1_000;

    /** No usual amount is taken as less, so that cents do not stand out among tenths of a cent. */
    static final long SMALLEST_USUAL_MICROS = 1_000_000;

    static final long NEWCOMER_SECONDS = 30 * Seconds.DAY;

    static final int PROBE_PAYMENTS = 3;
    static final long PROBE_SECONDS = 7 * Seconds.DAY;
    static final int PROBE_MULTIPLE = 20;

    /** What a look-alike counts for when it was not seen being planted. */
    static final int UNPLANTED_PERCENT = 70;

    static final long APPROVAL_SECONDS = Seconds.DAY;

    static final int RHYTHM_ACTIVE_HOURS = 50;
    static final int RHYTHM_RARE_PERCENT = 1;

    static final int BALANCE_PERCENT = 80;

    /** The age from which an agent's busiest hour and day mean something. */
    static final long TOTALS_AGE_SECONDS = 7 * Seconds.DAY;

    /** No usual number of payments is taken as less. */
    static final int SMALLEST_USUAL_COUNT = 5;

    /** What a burst or the day's total counts for when the payee is no newcomer. */
    static final int ESTABLISHED_PERCENT = 50;

    /** What the running totals count for on a payment that takes none of them past a step. */
    static final int BETWEEN_STEPS_PERCENT = 25;

    static final long DORMANT_SECONDS = 14 * Seconds.DAY;
    static final int DORMANT_MULTIPLE = 2;

    private Limits() {}
}

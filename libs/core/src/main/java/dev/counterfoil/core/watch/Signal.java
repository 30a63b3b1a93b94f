package dev.counterfoil.core.watch;

/**
 * The thirteen reasons and their weights, in hundredths. A graded one adds nothing up to the ratio {@code from} and its
 * whole weight at {@code full}, rising with the ratio's logarithm in between.
 */
public enum Signal {
    LARGE_AMOUNT(90, 4, 200),
    NEW_PAYEE_NEW_SIZE(60, 1, 16),
    NEW_PLAIN_KEY(10),
    PROBE_THEN_LARGE(90, 1, 8),
    LOOK_ALIKE(150),
    RECENT_APPROVAL(15),
    OFF_RHYTHM(15),
    BALANCE_SHARE(30),
    BURST(60, 2, 8),
    DAY_TOTAL(90, 1, 8),
    WOKE_FROM_DORMANCY(15),
    NEWCOMER_TOTAL(90, 1, 4),
    NEWCOMER_COUNT(90, 1, 3);

    final int weight;
    final int from;
    final int full;

    Signal(int weight) {
        this(weight, 0, 0);
    }

    Signal(int weight, int from, int full) {
        this.weight = weight;
        this.from = from;
        this.full = full;
    }

    /** What a graded signal adds when {@code value} stands against a positive {@code usual}. */
    int points(long value, long usual) {
        double ratio = (double) value / (double) usual;
        if (ratio <= from) {
            return 0;
        }
        return ratio >= full
                ? weight
                : (int) (weight * StrictMath.log(ratio / from) / StrictMath.log((double) full / from));
    }
}

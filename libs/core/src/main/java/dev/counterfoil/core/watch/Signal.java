package dev.counterfoil.core.watch;

/**
 * The thirteen reasons and their weights, in hundredths. A graded one adds nothing up to the ratio {@code from} and its
 * whole weight at {@code full}, rising with the ratio's logarithm in between.
 */
public enum Signal {
    LARGE_AMOUNT(90, 2, 200),
    NEW_PAYEE_NEW_SIZE(60, 1, 8),
    NEW_PLAIN_KEY(10),
    PROBE_THEN_LARGE(90, 1, 8),
    LOOK_ALIKE(100),
    PLANTED_LOOK_ALIKE(150),
    RECENT_APPROVAL(15),
    OFF_RHYTHM(15),
    BALANCE_SHARE(30),
    BURST(50, 1.5, 8),
    DAY_TOTAL(70, 1.5, 8),
    WOKE_FROM_DORMANCY(15),
    NEWCOMER_TOTAL(90, 1, 4);

    final int weight;
    final double from;
    final double full;

    Signal(int weight) {
        this(weight, 0, 0);
    }

    Signal(int weight, double from, double full) {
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
        return ratio >= full ? weight : (int) (weight * StrictMath.log(ratio / from) / StrictMath.log(full / from));
    }
}

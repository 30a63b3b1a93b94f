package dev.counterfoil.core.policy;

import dev.counterfoil.core.value.Usd;

/** What stands in a {@link Window} already. Spend that cannot be told is unknown, never zero. */
public sealed interface Usage {
    /**
     * The window is covered.
     *
     * @param spent what the chain shows
     * @param held what was allowed and has not been seen on chain yet
     * @param payments how many payments and holds make up both
     */
    record Known(Usd spent, Usd held, long payments) implements Usage {
        public Usd total() {
            return spent.plus(held);
        }

        /** With one more hold. */
        public Known holding(Usd amount) {
            return new Known(spent, held.plus(amount), payments + 1);
        }

        /** With one hold fewer. */
        public Known releasing(Usd amount) {
            return new Known(spent, held.less(amount), payments - 1);
        }
    }

    /** The window is not covered, for this reason. */
    record Unknown(String why) implements Usage {}
}

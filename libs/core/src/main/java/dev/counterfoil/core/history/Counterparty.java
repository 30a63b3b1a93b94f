package dev.counterfoil.core.history;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;

/**
 * An address that an agent knows: one it sent a listed token to, with a value above zero, or one that funded it with at
 * least {@link #FUNDING_FLOOR} in one transfer. Zero-value transfers and dust, which any stranger can cause, make no
 * counterparty.
 *
 * @param knownSince the {@link #position} of the first such transfer
 * @param payments how many counted payments it got
 * @param paid their sum
 * @param largest the largest of them
 */
public record Counterparty(Address address, long knownSince, long payments, Usd paid, Usd largest) {
    public static final Usd FUNDING_FLOOR = Usd.parse("10");

    /** Orders the logs of one chain. */
    public static long position(long block, int logIndex) {
        return block * 1_000_000 + logIndex;
    }

    Counterparty merge(Counterparty other) {
        return new Counterparty(
                address,
                Math.min(knownSince, other.knownSince),
                payments + other.payments,
                paid.plus(other.paid),
                largest.max(other.largest));
    }
}

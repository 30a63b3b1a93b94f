package dev.counterfoil.core.blast;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.core.value.Usd;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A token, or the chain's own coin.
 *
 * @param token null for the coin
 * @param symbol ours; null unless the asset is listed
 * @param claimedSymbol what an unlisted token calls itself
 */
public record Asset(
        @Nullable Address token,
        @Nullable String symbol,
        @Nullable Untrusted claimedSymbol,
        @Nullable Integer decimals,
        Price price) {

    boolean listed() {
        return symbol != null;
    }

    @Nullable
    Usd value(@Nullable BigInteger units) {
        return units == null || decimals == null ? null : price.value(units, decimals);
    }

    /** Not a test for the largest number: tokens differ in that, and some count it down as it is spent. */
    boolean isUnlimited(BigInteger units) {
        if (!listed() || decimals == null) {
            return units.bitLength() > BlastDefinition.UNLIMITED_BITS;
        }
        BigInteger whole = units.divide(BigInteger.TEN.pow(decimals));
        return whole.compareTo(BigInteger.valueOf(BlastDefinition.UNLIMITED_WHOLE_TOKENS)) >= 0;
    }
}

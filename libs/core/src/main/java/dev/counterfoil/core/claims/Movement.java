package dev.counterfoil.core.claims;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.counterfoil.core.value.Address;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * An ERC-20 transfer, or a transaction's own value.
 *
 * @param token null for the native coin, as is the log index
 * @param symbol from the chain's profile; null for a token that it does not list, as are the decimals
 */
public record Movement(
        Address from,
        Address to,
        @Nullable Address token,
        @Nullable String symbol,
        @Nullable Integer decimals,
        @JsonFormat(shape = JsonFormat.Shape.STRING) BigInteger units,
        @Nullable Long logIndex) {

    public static Movement ofNative(Address from, Address to, BigInteger wei) {
        return new Movement(from, to, null, "native coin", 18, wei, null);
    }

    boolean isListed() {
        return symbol != null;
    }

    boolean movesSomething() {
        return units.signum() > 0 && !from.equals(to);
    }

    BigDecimal amount() {
        return new BigDecimal(units, decimals == null ? 0 : decimals).stripTrailingZeros();
    }
}

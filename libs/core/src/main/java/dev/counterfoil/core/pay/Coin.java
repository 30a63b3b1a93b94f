package dev.counterfoil.core.pay;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Usd;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * A dollar token that takes EIP-3009 authorizations, on one chain. It is our own knowledge, never a seller's word.
 *
 * @param network the chain's name, as x402 version 1 spells it
 */
public record Coin(
        long chainId,
        String network,
        String symbol,
        Address address,
        int decimals,
        String domainName,
        String domainVersion) {

    /** As x402 version 2 names the chain. */
    public String caip2() {
        return "eip155:" + chainId;
    }

    /** Throws {@link InvalidInput} for nothing, and for more than can be stated in dollars. */
    public Usd worth(BigInteger units) {
        if (units.signum() <= 0) {
            throw new InvalidInput("an amount must be above zero");
        }
        return Usd.of(Usd.ofUnits(units, decimals).dollars());
    }

    /**
     * Reads an amount as a person or a program gives it: whole tokens if it has a decimal point, else the token's
     * smallest units. Beside a symbol a bare number could mean either, so it is refused.
     */
    public BigInteger units(String amount, boolean namedBySymbol) {
        if (amount.matches("[0-9]{1,30}\\.[0-9]{1,30}")) {
            BigDecimal units = new BigDecimal(amount).movePointRight(decimals).stripTrailingZeros();
            if (units.scale() > 0) {
                throw new InvalidInput(symbol + " has only " + decimals + " decimal places");
            }
            return units.toBigIntegerExact();
        } else if (!amount.matches("[0-9]{1,60}")) {
            throw new InvalidInput("expected a number such as \"0.25\", with no sign, symbol or separator");
        } else if (namedBySymbol) {
            throw new InvalidInput("write \"" + amount + ".00\" for so many " + symbol
                    + ", or name the token by its address to count in its smallest units");
        }
        return new BigInteger(amount);
    }
}

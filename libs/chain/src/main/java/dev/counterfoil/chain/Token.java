package dev.counterfoil.chain;

import dev.counterfoil.core.value.Address;
import org.jspecify.annotations.Nullable;

/**
 * A token that a chain's profile lists. Logs of any other contract count for nothing.
 *
 * @param dollar whether one whole token is taken as one dollar
 * @param domain null where it is not known
 */
public record Token(
        String symbol,
        Address address,
        int decimals,
        boolean dollar,
        @Nullable Domain domain,
        FreezeStyle freeze) {

    /** The name and version under which the token checks EIP-712 signatures. */
    public record Domain(String name, String version) {}

    public boolean freezable() {
        return freeze != FreezeStyle.NONE;
    }
}

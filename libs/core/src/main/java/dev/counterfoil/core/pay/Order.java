package dev.counterfoil.core.pay;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.core.value.Usd;
import org.jspecify.annotations.Nullable;

/**
 * All that never changes about a payment, and so all that an approval is given to.
 *
 * @param amount in the token's smallest units
 * @param resource what the seller says is bought, without its query; null for a transfer
 * @param connection the proxy's, if it came over one
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Order(
        String agent,
        long chain,
        Address token,
        Address wallet,
        Address payee,
        String amount,
        Usd amountUsd,
        Bytes32 nonce,
        @Nullable Untrusted resource,
        @Nullable String connection) {

    /** Whether an authorization for this would also pay that. */
    public boolean pays(Offer offer) {
        return chain == offer.coin().chainId()
                && token.equals(offer.coin().address())
                && payee.equals(offer.payee())
                && amount.equals(offer.units().toString());
    }
}

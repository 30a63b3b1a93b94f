package dev.counterfoil.signer.paying;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.access.Secret;
import dev.counterfoil.core.pay.Authorization;
import dev.counterfoil.core.pay.Challenge;
import dev.counterfoil.core.pay.Offer;
import dev.counterfoil.core.pay.Order;
import dev.counterfoil.core.pay.Payment;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.signer.keys.Wallets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An agent's request to pay, once an offer has been chosen.
 *
 * @param credential its Authorization header, for the Gate
 * @param connection set only by the proxy
 */
record Ask(
        Wallets.Payer payer,
        Secret credential,
        Challenge challenge,
        Offer offer,
        @Nullable String idempotencyKey,
        @Nullable String connection) {

    /** A key stands for one purchase, whatever the seller has asked for since. */
    Bytes32 digest() {
        List<Object> what = idempotencyKey != null
                ? List.of(Objects.requireNonNullElse(connection, ""))
                : List.of(
                        offer.coin().chainId(),
                        offer.coin().address(),
                        offer.payee(),
                        offer.units(),
                        challenge.resource(offer));
        return Bytes32.of(Hashes.sha256(
                Json.write(List.of(payer.agentId(), Objects.requireNonNullElse(idempotencyKey, ""), what))));
    }

    Order order(Bytes32 nonce) {
        // A query may hold a secret.
        String resource = challenge.resource(offer).split("[?#]", 2)[0];
        return new Order(
                payer.agent(),
                offer.coin().chainId(),
                offer.coin().address(),
                payer.key().address(),
                offer.payee(),
                offer.units().toString(),
                offer.price(),
                nonce,
                resource.isEmpty() ? null : new Untrusted("x402.resource", resource),
                connection);
    }

    /** The x402 payment, with its signature. */
    ObjectNode signed(Payment payment) {
        Authorization authorization = payment.authorization();
        return challenge.payment(offer, authorization, payer.key().sign(authorization, offer.coin()));
    }
}

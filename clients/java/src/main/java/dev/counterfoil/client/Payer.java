package dev.counterfoil.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.pay.Challenge;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Pays through a Counterfoil signer, as one agent that holds no key.
 *
 * <pre>{@code
 * var payer = new Payer(URI.create(signerUrl), agentKey);
 * byte[] page = payer.send(HttpRequest.newBuilder(url).build(), "order-17").body();
 * String txHash = payer.transfer("0x…", new BigDecimal("0.25"), "USDC", "refund-17");
 * }</pre>
 *
 * <p>Each call names its purchase with an idempotency key. After any failure, repeat the call with the same key: it
 * cannot pay twice. To buy again on purpose, use another.
 */
public final class Payer {
    private final Server signer;

    /** The header that pays a challenge. */
    public record Header(String name, String value, UUID payment) {}

    public Payer(URI signer, String agentKey) {
        this.signer = new Server(signer, agentKey);
    }

    /** Sends the request. If the answer is an x402 challenge, pays it and sends the request once more. */
    public HttpResponse<byte[]> send(HttpRequest request, String idempotencyKey)
            throws IOException, InterruptedException {
        HttpResponse<byte[]> first = signer.http.send(request, HttpResponse.BodyHandlers.ofByteArray());
        Optional<Challenge> challenge = first.statusCode() == 402
                ? Challenge.inAnswer(
                        first.headers().firstValue(Challenge.HEADER).orElse(null), first.body())
                : Optional.empty();
        if (challenge.isEmpty()) {
            return first;
        }
        Header paid = x402(challenge.get().document(), idempotencyKey);
        return signer.http.send(
                HttpRequest.newBuilder(request, (name, value) -> true)
                        .setHeader(paid.name(), paid.value())
                        .build(),
                HttpResponse.BodyHandlers.ofByteArray());
    }

    /** For a decoded challenge that came by another way. */
    public Header x402(JsonNode paymentRequired, String idempotencyKey) throws IOException, InterruptedException {
        JsonNode paid = signer.post("/api/pay/x402", Map.of("payment_required", paymentRequired), idempotencyKey);
        return new Header(
                paid.path("header_name").asText(),
                paid.path("header_value").asText(),
                UUID.fromString(paid.path("id").asText()));
    }

    /**
     * Gives the transaction's hash.
     *
     * @param to an address, or a CAIP-10 account where the signer follows several chains
     * @param amount in whole tokens
     * @param token a symbol or an address
     */
    public String transfer(String to, BigDecimal amount, String token, String idempotencyKey)
            throws IOException, InterruptedException {
        String withPoint = amount.setScale(Math.max(1, amount.scale())).toPlainString();
        return signer.post("/api/pay/transfer", Map.of("to", to, "amount", withPoint, "token", token), idempotencyKey)
                .path("tx_hash")
                .asText();
    }
}

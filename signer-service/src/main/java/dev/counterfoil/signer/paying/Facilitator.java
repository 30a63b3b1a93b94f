package dev.counterfoil.signer.paying;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.pay.Offer;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.platform.http.Peer;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.signer.SignerConfig;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpMethod;
import io.vertx.mutiny.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The x402 facilitator that sends our transfers and pays their gas. Its word is never taken for the chain's. */
@Singleton
class Facilitator {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private final @Nullable Peer peer;
    private final Map<String, String> headers;

    Facilitator(Vertx vertx, SignerConfig config) {
        this.peer = config.facilitatorUrl()
                .map(url -> new Peer(vertx, "the facilitator", url, PATIENCE))
                .orElse(null);
        this.headers = config.facilitatorAuthorization()
                .map(value -> Map.of("authorization", value))
                .orElse(Map.of());
    }

    Peer require() {
        if (peer == null) {
            throw Code.DENIED.because("this signer makes no transfers until COUNTERFOIL_SIGNER_FACILITATOR_URL is set");
        }
        return peer;
    }

    /** Gives the transaction's hash. After any other answer the authorization is still out there, and may be used. */
    Uni<Bytes32> settle(ObjectNode payment, Offer offer) {
        var request = Map.of("x402Version", 2, "paymentPayload", payment, "paymentRequirements", offer.terms());
        return require()
                .send(HttpMethod.POST, "/settle", headers, request)
                .onFailure()
                .transform(lost -> unknown("the facilitator did not answer"))
                .map(reply -> {
                    JsonNode receipt = reply.json();
                    String hash = receipt.path("transaction").asText();
                    if (receipt.path("success").asBoolean() && hash.matches("0x\\p{XDigit}{64}")) {
                        return Bytes32.parse(hash);
                    }
                    throw unknown("the facilitator answered HTTP " + reply.status() + " and confirmed no transaction")
                            .with(
                                    "facilitator_said",
                                    new Untrusted(
                                            "x402.facilitator",
                                            receipt.path("errorReason").asText()));
                });
    }

    private static Problem unknown(String why) {
        return Code.OUTCOME_UNKNOWN.because(
                why
                        + ". The transfer may still be made, so its amount stays held; repeating this request within a day, or under its Idempotency-Key, cannot pay twice");
    }
}

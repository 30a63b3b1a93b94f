package dev.counterfoil.acceptance;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.pay.Challenge;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Devnet;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** The official x402 packages in a process of their own. {@code /cent} costs a cent. */
public record Seller(Child process, String url, Address payee) implements AutoCloseable {
    public static Seller start(String script, int port, Devnet chain) {
        return start(script, port, chain, chain.wallet().address());
    }

    public static Seller start(String script, int port, Devnet chain, Address payee) {
        Child process = Scripts.node(
                script, port, chain.url(), Devnet.FACILITATOR, Devnet.USDC.checksummed(), payee.checksummed());
        return new Seller(process.awaitOutput("listening"), "http://127.0.0.1:" + port, payee);
    }

    /** The next settlement is broadcast, and then its answer is {@code lose}t or left to {@code stall}. */
    public void once(String fault) {
        new Api(url, null).post("/once/" + fault, "{}").ok();
    }

    /** Gives the status of a request that carries the signer's answer. */
    public int buy(JsonNode paid) {
        return new Api(url, null)
                .send(
                        "GET",
                        "/cent",
                        "",
                        paid.path("header_name").asText(),
                        paid.path("header_value").asText())
                .status();
    }

    /** As the body of a request to the signer. */
    public String challenge() {
        var answer = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .sendAsync(
                        HttpRequest.newBuilder(URI.create(url + "/cent")).build(),
                        HttpResponse.BodyHandlers.ofByteArray())
                .join();
        return "{'payment_required': %s}"
                .formatted(Challenge.inAnswer(
                                answer.headers().firstValue(Challenge.HEADER).orElse(null), answer.body())
                        .orElseThrow()
                        .document());
    }

    @Override
    public void close() {
        process.close();
    }
}

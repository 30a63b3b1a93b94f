package dev.counterfoil.indexer;

import static io.restassured.RestAssured.get;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.devnet.Document;
import dev.counterfoil.devnet.Feedback;
import dev.counterfoil.devnet.Registration;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.indexer.claims.SweepParts;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A fresh agent and a rater with money, and the words in which the tests of claims are told. */
abstract class ClaimStory extends IndexerTest {
    @Inject
    SweepParts parts;

    Wallet seller;
    Wallet rater;
    Registration agent;
    private final List<Host> hosts = new ArrayList<>();

    /** A web server on loopback. What it has not been given is 404. */
    static final class Host {
        final Map<String, byte[]> files = new ConcurrentHashMap<>();
        final CompletableFuture<Void> asked = new CompletableFuture<>();
        volatile CompletableFuture<Void> answering = CompletableFuture.completedFuture(null);
        volatile boolean down;
        private final HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

        Host() throws IOException {
            server.createContext("/", this::answer);
            server.start();
        }

        Document serve(String path, Object json) {
            byte[] bytes = Json.write(json);
            files.put(path, bytes);
            return new Document(url(path), Bytes32.of(Hashes.keccak256(bytes)));
        }

        String url(String path) {
            return "http://127.0.0.1:" + server.getAddress().getPort() + path;
        }

        private void answer(HttpExchange exchange) throws IOException {
            asked.complete(null);
            answering.join();
            byte[] file = files.get(exchange.getRequestURI().getPath());
            try (exchange) {
                if (down || file == null) {
                    exchange.sendResponseHeaders(down ? 503 : 404, -1);
                } else {
                    exchange.sendResponseHeaders(200, file.length);
                    exchange.getResponseBody().write(file);
                }
            }
        }
    }

    @BeforeEach
    void castTheStory() {
        seller = chain.wallet();
        rater = funded();
        agent = chain.registerUri(seller, "");
    }

    @AfterEach
    void stopHosts() {
        for (Host host : hosts) {
            host.answering.complete(null);
            host.server.stop(0);
        }
    }

    Host host() throws IOException {
        var host = new Host();
        hosts.add(host);
        return host;
    }

    /** A document in the ERC's shape: the rater says that this transaction paid the payee. */
    Map<String, Object> proof(Bytes32 transaction, Wallet payee) {
        return proof(transaction, payee, CHAIN);
    }

    Map<String, Object> proof(Bytes32 transaction, Wallet payee, long chainId) {
        var proof = Map.of(
                "fromAddress",
                rater.address(),
                "toAddress",
                payee.address(),
                "chainId",
                chainId,
                "txHash",
                transaction);
        return Map.of("agentId", agent.id(), "value", 90, "proofOfPayment", proof);
    }

    Feedback rates(Document document) {
        return agent.ratedBy(rater, 90, "quality", document);
    }

    Feedback cites(Bytes32 transaction) {
        return rates(Document.inline(proof(transaction, seller)));
    }

    /** Waits for the sweep to get to it unasked. */
    JsonNode verdict(Feedback feedback) {
        indexed();
        eventually(() ->
                assertThat(detail(feedback).at("/feedback/verdict").isObject()).isTrue());
        return detail(feedback).at("/feedback/verdict");
    }

    String code(Feedback feedback) {
        return verdict(feedback).path("code").asText();
    }

    JsonNode history(Feedback feedback) {
        return detail(feedback).at("/history/items");
    }

    JsonNode detail(Feedback feedback) {
        return read("/api/index/feedback/" + feedback.given().block() + "/0");
    }

    void checkAgain() {
        registered(agent);
        run("?agent=" + agent.id());
    }

    void run(String query) {
        given().auth()
                .oauth2(postgres.adminToken())
                .post("/api/index/claims/run" + query)
                .then()
                .statusCode(200);
    }

    static JsonNode read(String path) {
        try {
            return Json.MAPPER.readTree(
                    get(path).then().statusCode(200).extract().asByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The values at these pointers, as one line. */
    static String say(JsonNode json, String... pointers) {
        return String.join(
                " ",
                List.of(pointers).stream()
                        .map(pointer -> json.requiredAt("/" + pointer).asText())
                        .toList());
    }

    static List<String> each(JsonNode list, String... pointers) {
        return list.valueStream().map(item -> say(item, pointers)).toList();
    }
}

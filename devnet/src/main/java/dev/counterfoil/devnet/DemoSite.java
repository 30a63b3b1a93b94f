package dev.counterfoil.devnet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Where the story's agents keep their documents and endpoints: fixed answers, on a free loopback port. */
public final class DemoSite implements AutoCloseable {
    private static final String JSON = "application/json";
    private static final Answer NOT_FOUND = new Answer(404, Map.of(), "Nothing is here.".getBytes(UTF_8));

    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private final HttpServer server;

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
    private record Answer(int status, Map<String, String> headers, byte[] body) {}

    DemoSite() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::answer);
        server.start();
    }

    /** It answers 404 until something is put there. */
    String url(String path) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + path;
    }

    String json(String path, Object content) {
        return put(path, new Answer(200, Map.of("Content-Type", JSON), Json.write(content)));
    }

    String page(String path, String title) {
        String html = "<!doctype html><title>" + title + "</title><h1>" + title + "</h1>";
        return put(path, new Answer(200, Map.of("Content-Type", "text/html"), html.getBytes(UTF_8)));
    }

    /** Asks for a cent of USDC as x402 version 2 does. It never accepts the payment. */
    String paywall(String path, Address payee) {
        byte[] json = challenge(url(path), payee, Usd.parse("0.01"));
        var headers = Map.of(
                "Content-Type", JSON, "PAYMENT-REQUIRED", Base64.getEncoder().encodeToString(json));
        return put(path, new Answer(402, headers, json));
    }

    static byte[] challenge(String url, Address payee, Usd price) {
        ObjectNode challenge = Json.MAPPER.createObjectNode().put("x402Version", 2);
        challenge.putObject("resource").put("url", url);
        challenge
                .putArray("accepts")
                .addObject()
                .put("scheme", "exact")
                .put("network", "eip155:" + Devnet.CHAIN_ID)
                .put("amount", Long.toString(price.micros()))
                .put("asset", Devnet.USDC.toString())
                .put("payTo", payee.toString())
                .put("maxTimeoutSeconds", 60);
        return Json.write(challenge);
    }

    private String put(String path, Answer answer) {
        answers.put(path, answer);
        return url(path);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = answers.getOrDefault(exchange.getRequestURI().getPath(), NOT_FOUND);
            answer.headers().forEach(exchange.getResponseHeaders()::set);
            exchange.sendResponseHeaders(answer.status(), answer.body().length);
            exchange.getResponseBody().write(answer.body());
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}

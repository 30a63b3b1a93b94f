package dev.counterfoil.devnet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.counterfoil.core.log.Base64s;
import dev.counterfoil.core.pay.Challenge;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hex;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;

/** An x402 seller on the local chain, which is also a facilitator. It serves only what the token has let it collect. */
public final class DemoShop implements AutoCloseable {
    public static final String CHEAP = "/forecast";
    public static final String DEAR = "/almanac";
    private static final Map<String, Usd> PRICES = Map.of(CHEAP, Usd.parse("0.01"), DEAR, Usd.parse("50"));
    private static final String REDEEM =
            "transferWithAuthorization(address,address,uint256,uint256,uint256,bytes32,bytes)";

    private final Devnet chain;
    private final Address seller;
    private final HttpServer server;

    public DemoShop(Devnet chain) throws IOException {
        this.chain = chain;
        this.seller = chain.wallet("demo shop").address();
        this.server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/settle", this::settle);
        PRICES.forEach((path, price) -> server.createContext(path, exchange -> sell(exchange, path, price)));
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void sell(HttpExchange exchange, String path, Usd price) throws IOException {
        String header = Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("PAYMENT-SIGNATURE"), "");
        JsonNode payment = Json.MAPPER.readTree(Base64s.decode(header).orElse(new byte[0]));
        JsonNode terms = payment.at("/payload/authorization");
        boolean asAsked = terms.path("to").asText().equalsIgnoreCase(seller.hex())
                && terms.path("value").asLong() == price.micros();
        if (asAsked && redeem(payment).path("success").asBoolean()) {
            answer(exchange, 200, Map.of("tomorrow", "rain"));
        } else {
            exchange.getResponseHeaders()
                    .set(Challenge.HEADER, Base64s.encode(DemoSite.challenge(url() + path, seller, price)));
            answer(exchange, 402, Map.of());
        }
    }

    private void settle(HttpExchange exchange) throws IOException {
        answer(
                exchange,
                200,
                redeem(Json.MAPPER.readTree(exchange.getRequestBody()).path("paymentPayload")));
    }

    private JsonNode redeem(JsonNode payment) {
        JsonNode terms = payment.at("/payload/authorization");
        ObjectNode receipt = Json.MAPPER.createObjectNode().put("network", "eip155:" + Devnet.CHAIN_ID);
        try {
            Mined mined = chain.facilitator()
                    .calls(
                            Devnet.USDC,
                            REDEEM,
                            Address.parse(terms.path("from").asText()),
                            Address.parse(terms.path("to").asText()),
                            new BigInteger(terms.path("value").asText()),
                            new BigInteger(terms.path("validAfter").asText()),
                            new BigInteger(terms.path("validBefore").asText()),
                            Bytes32.parse(terms.path("nonce").asText()),
                            Hex.bytes(payment.at("/payload/signature").asText()));
            return receipt.put("success", true).put("transaction", mined.hash().hex());
        } catch (DevnetFailure | IllegalArgumentException refused) {
            return receipt.put("success", false).put("transaction", "").put("errorReason", refused.getMessage());
        }
    }

    private static void answer(HttpExchange exchange, int status, Object content) throws IOException {
        try (exchange) {
            byte[] body = Json.write(content);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}

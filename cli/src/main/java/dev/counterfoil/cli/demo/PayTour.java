package dev.counterfoil.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.client.Http;
import dev.counterfoil.cli.serve.Supervisor;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.devnet.DemoShop;
import dev.counterfoil.devnet.Devnet;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;

/** What the demo prints of the proxy and the signer: an agent with no key buys one thing, and is refused another. */
final class PayTour {
    private static final String AGENT = "shopper";

    private PayTour() {}

    static void show(
            Api operator, String signerUrl, String proxyUrl, DemoShop shop, Devnet chain, Supervisor supervisor)
            throws IOException {
        ObjectNode policy = Api.object();
        policy.putArray("constraints")
                .addObject()
                .put("type", "payment.budget")
                .put("max_usd", "1.00")
                .put("period", "P1D");
        operator.send("PUT", "/api/gate/policies/a-dollar-a-day", policy);
        String key = operator.post(
                        "/api/agents", Api.object().put("name", AGENT).put("policy_name", "a-dollar-a-day"))
                .path("key")
                .asText();
        Address wallet = Address.parse(operator.at(signerUrl)
                .post("/api/pay/wallets", Api.object().put("agent", AGENT))
                .path("address")
                .asText());
        chain.mint(wallet, Usd.parse("50"));
        operator.send(
                "PUT",
                "/api/proxy/connections/shop",
                Api.object().put("prefix", shop.url()).put("pay", true).putPOJO("agents", List.of(AGENT)));
        supervisor.await(
                () -> operator.get("/api/agents/" + AGENT).path("backfilled").asBoolean());

        Terminal.say(
                "An agent with no key has $50 at the signer and a budget of $1 a day. It calls a shop through the proxy.");
        for (String path : List.of(DemoShop.CHEAP, DemoShop.DEAR)) {
            var answer = Http.send(HttpRequest.newBuilder(URI.create(proxyUrl + "/" + shop.url() + path))
                    .header("Authorization", "Bearer " + key)
                    .build());
            JsonNode body = Json.MAPPER.readTree(answer.body());
            Terminal.say("  GET %s: %s"
                    .formatted(
                            path,
                            answer.statusCode() == 200
                                    ? "paid, and got " + body
                                    : "not paid; " + body.path("detail").asText()));
        }
        Terminal.say("  Its wallet now holds $" + chain.balanceOf(wallet) + ".");
        Terminal.say("");
    }
}

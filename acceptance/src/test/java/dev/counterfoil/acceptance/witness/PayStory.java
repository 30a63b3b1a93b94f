package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.GATE;
import static dev.counterfoil.database.ServiceRole.SIGNER;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Seller;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.devnet.Devnet;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** An agent named buyer, with no key, $50 at the signer and a budget of $1 a day. */
abstract class PayStory extends WitnessStory {
    static final String X402 = "/api/pay/x402";
    static final String BUDGET = "{'type': 'payment.budget', 'max_usd': '1.00', 'period': 'P1D'}";

    Seller seller;
    String key;
    Address wallet;
    Api signer;

    @BeforeEach
    void giveAnAgentAWallet() {
        world.need(SIGNER);
        seller = world.seller();
        policy("{'constraints': [" + BUDGET + "]}");
        key = newAgent("buyer");
        wallet = funded("{'agent': 'buyer'}");
        signer = anonymous(SIGNER).as(key);
        awaitAllowed(seller.payee());
    }

    void policy(String document) {
        operator(GATE).send("PUT", "/api/gate/policies/own", document).ok();
    }

    String newAgent(String name) {
        return operator(GATE)
                .post("/api/agents", "{'name': '" + name + "', 'policy_name': 'own'}")
                .ok()
                .path("key")
                .asText();
    }

    Address funded(String wanted) {
        Address address = Address.parse(operator(SIGNER)
                .post("/api/pay/wallets", wanted)
                .ok()
                .path("address")
                .asText());
        chain.mint(address, usd("50"));
        return address;
    }

    /** Until the Gate has measured the payee and the wallet. */
    void awaitAllowed(Address payee) {
        eventually(() -> {
            JsonNode trial = operator(GATE)
                    .post(
                            "/api/gate/check",
                            "{'agent': 'buyer', 'payee': '%s', 'amount_usd': '0.01', 'dry_run': true}".formatted(payee))
                    .ok();
            assertThat(trial.path("reasons").findValuesAsText("code")).noneMatch(code -> code.contains("not_measured"));
            assertThat(trial.path("decision").asText()).as("%s", trial).isIn("allow", "log");
        });
    }

    /** A version 2 challenge for a cent, with these replacements in its text. */
    String challenge(String... changes) {
        String text = """
                {'x402Version': 2, 'resource': {'url': 'http://127.0.0.1/a?token=hush'}, 'accepts': [{'scheme': 'exact',
                 'network': 'eip155:31337', 'amount': '10000', 'asset': '%s', 'payTo': '%s', 'maxTimeoutSeconds': 60,
                 'extra': {'name': 'USD Coin', 'version': '2'}}]}""".formatted(Devnet.USDC, seller.payee());
        for (int i = 0; i < changes.length; i += 2) {
            assertThat(text).contains(changes[i]);
            text = text.replace(changes[i], changes[i + 1]);
        }
        return text;
    }

    Api.Reply ask(String... changes) {
        return signer.post(X402, "{'payment_required': " + challenge(changes) + "}");
    }

    Usd paid() {
        return usd("50").less(chain.balanceOf(wallet));
    }

    /** Spent, and then held. */
    List<String> budget() {
        JsonNode budget = operator(GATE).get("/api/agents/buyer/budget").ok().at("/budgets/0");
        return List.of(
                budget.path("spent_usd").asText(), budget.path("held_usd").asText());
    }

    JsonNode awaitState(JsonNode answer, String state) {
        String path = "/api/pay/payments/" + answer.path("id").asText();
        eventually(
                () -> assertThat(signer.get(path).ok().path("state").asText()).isEqualTo(state));
        return signer.get(path).ok();
    }

    static JsonNode authorization(String header) {
        return Json.read(Base64.getDecoder().decode(header), JsonNode.class).at("/payload/authorization");
    }
}

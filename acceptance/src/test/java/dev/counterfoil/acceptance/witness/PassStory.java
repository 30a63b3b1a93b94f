package dev.counterfoil.acceptance.witness;

import static dev.counterfoil.database.ServiceRole.PASS;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.core.pass.Pass;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Registration;
import dev.counterfoil.devnet.Wallet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;

/** Words for stories about Passes. */
abstract class PassStory extends WitnessStory {
    Wallet seller;

    @BeforeEach
    void everySource() {
        world.need(ServiceRole.WATCH, ServiceRole.BLAST, PASS);
        seller = chain.wallet();
    }

    /** Gives the wallet just enough of a habit for its newest payment to be scored. */
    Wallet withHabit(Wallet wallet) {
        chain.mint(wallet, usd("5000"));
        for (int i = 0; i < 10; i++) {
            wallet.pays(seller, usd("1"));
        }
        return wallet;
    }

    Registration registered() {
        Registration agent = chain.register(chain.wallet(), "a" + UUID.randomUUID());
        withHabit(agent.owner());
        return agent;
    }

    static JsonNode await(Api caller, Object agent, Predicate<JsonNode> wanted) {
        var found = new AtomicReference<JsonNode>();
        eventually(() -> {
            found.set(caller.get("/api/pass?agent=" + agent).ok());
            assertThat(wanted).accepts(found.get());
        });
        return found.get();
    }

    static JsonNode holding(Api caller, Object agent) {
        return await(caller, agent, pass -> pass.path("holds").asBoolean());
    }

    /** Waits until these are exactly the checks that did not hold. */
    static JsonNode showing(Api caller, Object agent, String... outcomes) {
        return await(caller, agent, pass -> pass.path("checks")
                .valueStream()
                .map(check ->
                        check.path("code").asText() + " " + check.path("result").asText())
                .filter(outcome -> !outcome.endsWith(" held"))
                .toList()
                .equals(List.of(outcomes)));
    }

    static String id(JsonNode pass) {
        return pass.path("id").asText();
    }

    static Pass claims(JsonNode pass) {
        return new Jws(pass.path("jws").asText()).unchecked(Pass.class);
    }

    /** The reason that the caller's list gives for the Pass, if it is on it. */
    static Optional<String> revoked(Api caller, JsonNode pass) {
        return caller.get("/api/pass/revocations")
                .ok()
                .path("revoked")
                .valueStream()
                .filter(entry -> entry.path("jti").asText().equals(id(pass)))
                .map(entry -> entry.path("reason").asText())
                .findFirst();
    }

    /** npm's jose, given the server's address and the JWS. */
    static Child jose(String url, String jws) {
        String script =
                Product.home().resolve("acceptance/src/test/js/verify-pass.mjs").toString();
        return Child.start(
                "jose", Map.of(), List.of("node", script, url + "/.well-known/afg-pass-keys.json", World.ISSUER, jws));
    }
}

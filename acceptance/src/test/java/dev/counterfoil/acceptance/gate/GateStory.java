package dev.counterfoil.acceptance.gate;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each test gets an operator of its own, and words for what operators and agents do. */
@ExtendWith(World.Shared.class)
abstract class GateStory {
    World world;
    Devnet chain;
    Api operator;
    Address seller;

    @BeforeEach
    void newOperator(World shared) {
        world = shared;
        chain = shared.chain;
        operator = anotherOperator();
        seller = chain.wallet().address();
    }

    Api anotherOperator() {
        return new Api(
                world.gate.url(),
                world.postgres.operator("o" + UUID.randomUUID()).token());
    }

    /** An enrolled agent with $1,000, asking with its own key. */
    final class Buyer {
        final String name;
        final Wallet wallet;
        final Api key;

        /** Under a policy of its own name, with these constraints. */
        Buyer(String name, String constraints) {
            this.name = name;
            this.wallet = chain.wallet();
            chain.mint(wallet, usd("1000"));
            store(name, constraints);
            key = operator.as(operator.post(
                            "/api/agents",
                            "{'name': '%s', 'wallets': ['%s'], 'policy_name': '%s'}"
                                    .formatted(name, wallet.address(), name))
                    .ok()
                    .path("key")
                    .asText());
            eventually(() -> assertThat(operator.get("/api/agents/" + name)
                            .ok()
                            .path("backfilled")
                            .asBoolean())
                    .isTrue());
        }

        JsonNode asks(Address payee, String usd) {
            return asks(payee, usd, "");
        }

        JsonNode asks(Address payee, String usd, String more) {
            return key.post("/api/gate/check", body(payee, usd, more)).ok();
        }

        /** What the Gate would say, with nothing held. */
        String wouldHear(Address payee, String usd) {
            return said(operator.post("/api/gate/check", body(payee, usd, ", 'dry_run': true"))
                    .ok());
        }

        String body(Address payee, String usd, String more) {
            return "{'agent': '%s', 'payee': '%s', 'amount_usd': '%s'%s}".formatted(name, payee, usd, more);
        }

        /** Such as {@code 4.00 spent, 1.00 held}. */
        String standing() {
            JsonNode budget = operator.get("/api/agents/" + name + "/budget").ok();
            return budget.path("spent_usd").asText() + " spent, "
                    + budget.path("held_usd").asText() + " held";
        }

        void comesTo(String standing) {
            eventually(() -> assertThat(standing()).isEqualTo(standing));
        }
    }

    /** With no screening, so that only these constraints speak. */
    void store(String name, String constraints) {
        String parent = constraints.isEmpty() ? "recommended" : "none";
        operator.send(
                        "PUT",
                        "/api/gate/policies/" + name,
                        "{'extends': '%s', 'constraints': [%s]}".formatted(parent, constraints))
                .ok();
    }

    static String budget(String usd, String more) {
        return "{'type': 'payment.budget', 'max_usd': '%s'%s}".formatted(usd, more);
    }

    /** The decision and then each reason's code, as one line. */
    static String said(JsonNode answer) {
        List<String> words = new ArrayList<>(List.of(answer.path("decision").asText()));
        words.addAll(answer.path("reasons").findValuesAsText("code"));
        return String.join(" ", words);
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .atMost(Child.PATIENCE.dividedBy(3))
                .untilAsserted(assertion);
    }
}

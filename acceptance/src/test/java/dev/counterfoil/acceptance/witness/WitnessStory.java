package dev.counterfoil.acceptance.witness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.testkit.postgres.TestPostgres.Operator;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each test gets an operator of its own, and words for asking each service as someone. */
@ExtendWith(World.Shared.class)
abstract class WitnessStory {
    World world;
    Devnet chain;
    Operator operator;

    @BeforeEach
    void newOperator(World shared) {
        world = shared;
        chain = shared.chain;
        operator = anotherOperator();
    }

    Operator anotherOperator() {
        return world.postgres.operator("o" + UUID.randomUUID());
    }

    Api anonymous(ServiceRole service) {
        return new Api(world.service(service).url(), null);
    }

    Api operator(ServiceRole service) {
        return anonymous(service).as(operator.token());
    }

    Api admin(ServiceRole service) {
        return anonymous(service).as(world.adminToken);
    }

    /** Enrols the wallets under this test's operator and waits for their history. Gives the agent's key. */
    String enrol(String name, Wallet... wallets) {
        Api gate = operator(ServiceRole.GATE);
        String listed =
                Stream.of(wallets).map(wallet -> "'" + wallet.address() + "'").collect(Collectors.joining(", "));
        String key = gate.post("/api/agents", "{'name': '%s', 'wallets': [%s]}".formatted(name, listed))
                .ok()
                .path("key")
                .asText();
        eventually(() -> assertThat(
                        gate.get("/api/agents/" + name).ok().path("backfilled").asBoolean())
                .isTrue());
        return key;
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

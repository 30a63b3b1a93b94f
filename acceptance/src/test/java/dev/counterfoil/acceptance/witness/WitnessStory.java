package dev.counterfoil.acceptance.witness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.gate.Api;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.testkit.postgres.TestPostgres.Operator;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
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

    /** Every row of every table, as text and with bytes read as text too. */
    List<String> tablesHolding(List<String> texts) {
        String patterns = texts.stream()
                .flatMap(text -> Stream.of(text, HexFormat.of().formatHex(text.getBytes(UTF_8))))
                .map(text -> "%" + text + "%")
                .collect(Collectors.joining("|"));
        return world.postgres.sql("""
                        select format('%I.%I', schemaname, tablename) from pg_tables where schemaname not in ('pg_catalog', 'information_schema')""").stream()
                .filter(table -> !world.postgres
                        .sql(
                                "select 1 from only " + table
                                        + " t where t::text ilike any(string_to_array(?, '|')) limit 1",
                                patterns)
                        .isEmpty())
                .toList();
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

package dev.counterfoil.acceptance;

import static dev.counterfoil.acceptance.Answers.atOnce;
import static dev.counterfoil.acceptance.Answers.decision;
import static dev.counterfoil.acceptance.Answers.eventually;
import static dev.counterfoil.acceptance.Answers.reasons;
import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.database.DatabaseUrl;
import dev.counterfoil.database.EmbeddedPostgres;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An indexer, two Gates and the status service, each under its own role, set up as docs/operations.md says. */
class SeparateServicesTest {
    @TempDir
    static Path temp;

    static final List<Service> services = new ArrayList<>();
    static EmbeddedPostgres postgres;
    static Devnet chain;
    static Service indexer;
    static Service status;
    static List<Service> gates;
    static String adminToken;
    static String operatorToken;

    @BeforeAll
    static void start() {
        postgres = EmbeddedPostgres.start(temp.resolve("postgres"));
        String owner = postgres.database().owner().text();
        run(
                Map.of(
                        "COUNTERFOIL_DATABASE_URL", owner,
                        "COUNTERFOIL_GATE_PASSWORD", "gate p@ss",
                        "COUNTERFOIL_INDEXER_PASSWORD", "indexer p@ss",
                        "COUNTERFOIL_STATUS_PASSWORD", "status p@ss"),
                "migrate");
        adminToken = run(Map.of("COUNTERFOIL_DATABASE_URL", owner), "token", "create", "--database");
        chain = Devnet.start();
        chain.blocks().startTicking();
        indexer = service("indexer", "indexer");
        gates = List.of(service("gate-service", "gate"), service("gate-service", "gate"));
        status = service("status-service", "status");
        services.forEach(Service::awaitReady);
        operatorToken = newOperator("acme");
    }

    @AfterAll
    static void stop() {
        services.forEach(Service::close);
        postgres.close();
        chain.close();
    }

    @Test
    void twoHundredConcurrentChecksOverTwoGatesFillABudgetExactly() {
        String key = enrol("racer", chain.wallet(), "7.000021");
        Address seller = warmPayee("racer");

        List<JsonNode> answers = atOnce(
                200,
                i -> gates.get(i % 2).as(key).check("racer", seller, "0.100000").json());

        assertThat(answers)
                .filteredOn(answer -> !decision(answer).equals("block"))
                .hasSize(70);
        assertThat(decision(gate(0).check("racer", seller, "0.000022").json())).isEqualTo("block");
        assertThat(decision(gate(1).check("racer", seller, "0.000021").json())).isNotEqualTo("block");
        assertThat(decision(gate(0).check("racer", seller, "0.000001").json())).isEqualTo("block");
        assertThat(budget("racer")).containsExactly(usd("0"), usd("7.000021"), usd("0"));
    }

    @Test
    void concurrentChecksOfMixedSizesAreRefusedOnlyWhenTheyDoNotFit() {
        enrol("mixer", chain.wallet(), "10");
        Address seller = warmPayee("mixer");
        long[] micros = new Random(7).longs(200, 1, 300_000).toArray();

        List<Boolean> passed = atOnce(200, i -> {
            String amount = BigDecimal.valueOf(micros[i], 6).toPlainString();
            return !decision(gate(i % 2).check("mixer", seller, amount).json()).equals("block");
        });

        long held = IntStream.range(0, 200)
                .filter(passed::get)
                .mapToLong(i -> micros[i])
                .sum();
        long left = 10_000_000 - held;
        assertThat(left).isNotNegative();
        assertThat(IntStream.range(0, 200).filter(i -> !passed.get(i)))
                .isNotEmpty()
                .allMatch(i -> micros[i] > left);
        assertThat(budget("mixer")).containsExactly(usd("0"), new Usd(held), new Usd(left));
    }

    @Test
    void aSettledPaymentIsCountedOnce() {
        Wallet wallet = chain.wallet();
        chain.mint(wallet, usd("100"));
        enrol("settler", wallet, "10");
        Address seller = warmPayee("settler");
        gate(0).check("settler", seller, "4").json();
        assertThat(budget("settler")).containsExactly(usd("0"), usd("4"), usd("6"));

        wallet.pays(seller, usd("4"));

        eventually().until(() -> {
            List<Usd> budget = budget("settler");
            assertThat(budget.get(2)).as("left, on the way").isEqualTo(usd("6"));
            return budget.equals(List.of(usd("4"), usd("0"), usd("6")));
        });
        assertThat(decision(gate(1).check("settler", seller, "6.000001").json()))
                .isEqualTo("block");
        assertThat(decision(gate(1).check("settler", seller, "6").json())).isNotEqualTo("block");
    }

    @Test
    void aPaymentAndThenAFreezeOnChainChangeTheAnswerOfBothGates() {
        Wallet wallet = chain.wallet();
        chain.mint(wallet, usd("100"));
        gate(0).enrol("watcher", wallet.address(), "recommended");
        Address seller = warmPayee("watcher");
        awaitDecision("watcher", seller, "warn");

        wallet.pays(seller, usd("25"));
        awaitDecision("watcher", seller, "allow");

        chain.freeze(seller);
        awaitDecision("watcher", seller, "block");
        assertThat(reasons(gate(0).check("watcher", seller, "25").json())).anyMatch(code -> code.contains("frozen"));
    }

    @Test
    void anotherOperatorCanNeitherSeeNorSpendABudget() {
        Wallet wallet = chain.wallet();
        enrol("private", wallet, "10");
        Address seller = warmPayee("private");
        Client rival = gates.get(1).as(newOperator("rival"));

        assertThat(rival.get("/api/agents/private/budget").status()).isEqualTo(404);
        assertThat(rival.check("private", seller, "1").status()).isEqualTo(404);
        rival.putDailyBudget("private", "10");
        rival.enrol("private", wallet.address(), "private");
        eventually().until(() -> rival.check("private", seller, "10").json().hasNonNull("hold"));

        assertThat(budget("private")).containsExactly(usd("0"), usd("0"), usd("10"));
    }

    @Test
    void theStatusServiceShowsWhatTheIndexerFoundAndAnEnrolmentChangesNothingInIt() {
        chain.register(chain.wallet(), "counted");
        Client anyone = Client.anonymous(status.url());
        Supplier<Map<String, String>> figures = () -> {
            indexer.as(adminToken).post("/api/index/population/run", Map.of()).json();
            var read = Answers.figures(anyone.get("/api/status").json());
            read.keySet().removeIf(id -> id.matches(".*_(block|at)|blocks_behind"));
            return read;
        };
        var settled = Map.of(
                "registry_agents", "1",
                "population_gap", "0",
                "registry_state", "read twice",
                "agents_at_l3", "1");
        var before = eventually().until(figures::get, read -> read.entrySet().containsAll(settled.entrySet()));

        enrol("unseen", chain.wallet(), "1");
        eventually().until(() -> gate(0).get("/api/agents/unseen")
                .json()
                .path("backfilled")
                .asBoolean());
        assertThat(figures.get()).isEqualTo(before);
    }

    @Test
    void everyServiceReportsItsHealthAndMetricsAndDescribesOnlyItsOwnApi() {
        var paths = Map.of(indexer, "/api/index/chains", gates.get(0), "/api/gate/check", status, "/def");
        paths.forEach((service, own) -> {
            Client client = Client.anonymous(service.url());
            for (String probe : List.of("live", "ready")) {
                assertThat(client.get("/q/health/" + probe)
                                .json()
                                .path("status")
                                .asText())
                        .isEqualTo("UP");
            }
            assertThat(client.get("/q/metrics").body()).contains("jvm_memory_used_bytes");
            JsonNode described = client.get("/q/openapi?format=json").json().path("paths");
            assertThat(paths.values()).filteredOn(described::has).containsExactly(own);
        });
    }

    private static Service service(String module, String role) {
        var login = new DatabaseUrl(
                "counterfoil_" + role,
                role + " p@ss",
                postgres.database().owner().location());
        Service service = Service.start(
                module, login.text(), chain.url().toString(), Map.of("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1"));
        services.add(service);
        return service;
    }

    private static String newOperator(String name) {
        return run(
                Map.of("COUNTERFOIL_URL", gates.get(0).url(), "COUNTERFOIL_TOKEN", adminToken),
                "operator",
                "create",
                name);
    }

    private static String run(Map<String, String> settings, String... words) {
        var environment = new HashMap<>(settings);
        environment.put("COUNTERFOIL_DATA", temp.toString());
        Child command = Product.command(environment, words);
        assertThat(command.exitCode()).as("%s", command).isZero();
        return command.out().strip();
    }

    private static Client gate(int which) {
        return gates.get(which).as(operatorToken);
    }

    private static String enrol(String agent, Wallet wallet, String dailyUsd) {
        gate(0).putDailyBudget(agent, dailyUsd);
        return gate(1).enrol(agent, wallet.address(), agent);
    }

    /** A new payee that both Gates have measured, so that nothing but the budget can block a payment to it. */
    private static Address warmPayee(String agent) {
        Address payee = chain.wallet().address();
        var trial = Map.of("agent", agent, "payee", payee, "amount_usd", "0.01", "dry_run", true);
        for (int which = 0; which < 2; which++) {
            Client gate = gate(which);
            eventually()
                    .until(() -> !decision(gate.post("/api/gate/check", trial).json())
                            .equals("block"));
        }
        return payee;
    }

    private static void awaitDecision(String agent, Address payee, String wanted) {
        for (Service gate : gates) {
            eventually().untilAsserted(() -> {
                JsonNode answer =
                        gate.as(operatorToken).check(agent, payee, "25").json();
                assertThat(decision(answer)).as("%s", answer).isEqualTo(wanted);
            });
        }
    }

    /** Spent, held and left. */
    private static List<Usd> budget(String agent) {
        JsonNode budget = gate(0).get("/api/agents/" + agent + "/budget").json().requiredAt("/budgets/0");
        return List.of("spent_usd", "held_usd", "left_usd").stream()
                .map(field -> usd(budget.required(field).asText()))
                .toList();
    }
}

package dev.counterfoil.acceptance.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.Serve;
import dev.counterfoil.core.decision.Link;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.database.EmbeddedPostgres;
import dev.counterfoil.devnet.Devnet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An answer's way from {@code serve} to an auditor, and the decision gate in front of a command. */
class AnswersTest {
    @TempDir
    static Path shared;

    private static Devnet chain;
    private static Serve serve;
    private static Client shopper;
    private static Client colleague;
    private static Client stranger;
    private static Path keys;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        chain = Devnet.start();
        serve = Serve.start(shared.resolve("data"), chain.url().toString());
        serve.operator().putDailyBudget("daily", "10");
        shopper = new Client(
                serve.url(), serve.operator().enrol("shopper", chain.wallet().address(), "daily"));
        colleague = new Client(
                serve.url(), serve.operator().enrol("colleague", chain.wallet().address(), "daily"));
        var admin =
                new Client(serve.url(), serve.credentials().path("admin_token").asText());
        stranger = new Client(
                serve.url(),
                admin.post("/api/operators", Map.of("name", "stranger"))
                        .json()
                        .path("token")
                        .asText());
        serve.operator()
                .send(
                        "PUT",
                        "/api/decisions/rules",
                        Map.of("admit_from", "under-1000", "authorities", Map.of("shopper", List.of("purchasing"))))
                .json();
        keys = Files.writeString(
                shared.resolve("keys"), shopper.get("/log/keys").body());
    }

    @AfterAll
    static void stop() {
        serve.close();
        chain.close();
    }

    private Child run(Client as, Object... words) {
        return Logs.run(
                folder,
                as.url(),
                as.token(),
                Map.of("DECISION_GATE_LOG_PATH", folder.resolve("local.jsonl").toString()),
                words);
    }

    private Path save(String name, Object content) throws IOException {
        return Files.write(
                folder.resolve(name), content instanceof String text ? text.getBytes(UTF_8) : Json.write(content));
    }

    private static Map<String, Object> paying(String amount) {
        return Map.of("operation", "pay", "target", "the shop", "amount", amount, "currency", "USD");
    }

    private static Map<String, Object> claim(String amount) {
        return Map.of(
                "intent",
                "buy",
                "expected_state_delta",
                paying(amount),
                "authority",
                "purchasing",
                "expiry",
                Instant.now().plusSeconds(600));
    }

    private static String commit(Client as, String amount) {
        var decision = Map.of("action_id", "buy", "decision", "SEND", "risk_band", "under-10", "claim", claim(amount));
        return "/api/decisions/"
                + as.post("/api/decisions", decision).json().path("entry_hash").asText();
    }

    @Test
    void aReceiptIsForWhoMayReadTheRecordAndHoldsOfflineUntilItIsAltered() throws IOException {
        String path = "/api/log/receipt/"
                + shopper.check("shopper", chain.wallet().address(), "0.05")
                        .json()
                        .path("id")
                        .asText();
        serve.process().await("the receipt", () -> shopper.get(path).status() == 200);
        String receipt = serve.operator().get(path).body();

        assertThat(Stream.of(colleague, stranger, Client.anonymous(serve.url())))
                .allMatch(other -> other.get(path).status() == 404);
        Logs.assertEnds(
                run(
                        shopper,
                        "verify",
                        "receipt",
                        save("r", "\uFEFF" + receipt.strip().replace("\n", "\r\n")),
                        "--keys",
                        keys),
                0,
                "gate.check");
        String record = receipt.lines().toList().get(1).substring("extra ".length());
        String dearer = Base64.getEncoder()
                .encodeToString(new String(Base64.getDecoder().decode(record), UTF_8)
                        .replace("0.05", "5.05")
                        .getBytes(UTF_8));
        Logs.assertEnds(
                run(shopper, "verify", "receipt", save("r", receipt.replace(record, dearer)), "--keys", keys),
                4,
                "is not entry");
    }

    @Test
    void evidenceReplaysABudgetsRefusalOfflineAndTheWholeLogPassesItsAudit() throws IOException {
        serve.process().await("the budget", () -> !colleague
                .check("colleague", chain.wallet().address(), "6")
                .body()
                .contains("budget_not_measured"));
        JsonNode refused =
                colleague.check("colleague", chain.wallet().address(), "11").json();
        assertThat(refused.findValuesAsText("code")).contains("budget_exceeded");
        Path bundle = folder.resolve("bundle.json");

        Logs.assertEnds(run(serve.operator(), "evidence", refused.path("id").asText(), "--out", bundle), 0);
        Logs.assertEnds(run(shopper, "verify", "receipt", bundle, "--keys", keys), 0, "gives the same answer: block");
        Logs.assertEnds(
                run(
                        shopper,
                        "verify",
                        "receipt",
                        save("other.json", Files.readString(bundle).replace("P1D", "P2D")),
                        "--keys",
                        keys),
                4,
                "parts");
        Logs.assertEnds(Product.command(serve.data(), "audit", "--database"), 0, "match their leaves");
        assertThat(colleague
                        .get("/api/log/parts/" + refused.path("id").asText())
                        .status())
                .isEqualTo(403);
    }

    @Test
    void aPolicyThatASuperuserRewritesUnderItsChecksIsFound() throws Exception {
        String id = shopper.check("shopper", chain.wallet().address(), "0.05")
                .json()
                .path("id")
                .asText();
        serve.process()
                .await("the log", () -> shopper.get("/api/log/receipt/" + id).status() == 200);
        String rewrite =
                "update ledger.part set body = convert_to(replace(convert_from(body, 'UTF8'), '%s', '%s'), 'UTF8');";
        try (var superuser = EmbeddedPostgres.runningIn(serve.data().resolve("postgres"))
                        .orElseThrow()
                        .connect();
                var sql = superuser.createStatement()) {
            sql.execute("alter table ledger.part disable trigger append_only;" + rewrite.formatted("P1D", "P9999D"));
            try {
                Logs.assertEnds(Product.command(serve.data(), "audit", "--database"), 4, "cites a part");
            } finally {
                sql.execute(rewrite.formatted("P9999D", "P1D"));
            }
        }
    }

    @Test
    void oneClaimAdmitsOneActionHoweverManyRace() {
        String decision = commit(shopper, "500");

        assertThat(colleague
                        .post(decision + "/admit", Map.of("action", paying("500")))
                        .status())
                .isEqualTo(404);
        assertThat(shopper.post(decision + "/admit", Map.of("action", paying("501")))
                        .json()
                        .path("verdict")
                        .asText())
                .isEqualTo("REFUSE");
        List<CompletableFuture<String>> racing = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> shopper.post(decision + "/admit", Map.of("action", paying("500")))
                                .json()
                                .path("verdict")
                                .asText(),
                        task -> new Thread(task).start()))
                .limit(16)
                .toList();

        assertThat(racing.stream().map(CompletableFuture::join))
                .containsOnlyOnce("PASS")
                .contains("REFUSE");
    }

    @Test
    void anAgentCannotGrantItselfAuthorityOrActUnadmittedUnseen() {
        assertThat(colleague.send("PUT", "/api/decisions/rules", Map.of()).status())
                .isEqualTo(403);
        assertThat(colleague
                        .post(
                                "/api/decisions",
                                Map.of(
                                        "action_id",
                                        "a",
                                        "decision",
                                        "SEND",
                                        "risk_band",
                                        "under-10",
                                        "amount_usd",
                                        100))
                        .body())
                .contains("send its claim");
        String decision = commit(colleague, "500");

        assertThat(colleague
                        .post(decision + "/admit", Map.of("action", paying("500")))
                        .body())
                .contains("has not granted");
        assertThat(colleague
                        .post(decision + "/outcome", Map.of("outcome_ref", "0xabc"))
                        .json()
                        .at("/entry/unadmitted")
                        .asBoolean())
                .isTrue();
        assertThat(colleague
                        .post(decision + "/outcome", Map.of("outcome_ref", "0xabc"))
                        .status())
                .isEqualTo(409);
        assertThat(colleague
                        .post(decision + "/outcome", Map.of("outcome_ref", "0xdef", "status", "walked_back"))
                        .status())
                .isEqualTo(200);
        assertThat(stranger.get("/api/decisions/export?agent=colleague").status())
                .isEqualTo(404);
    }

    @ParameterizedTest(name = "{0} and 3500, asked by {1} and cited by {2}, with rules stored {3}, give {4}")
    @CsvSource({
        "3510, shopper, shopper, never, PASS",
        "4200, shopper, shopper, never, REFUSE",
        "3510, colleague, shopper, never, REFUSE",
        "3510, operator, shopper, never, REFUSE",
        "3510, shopper, shopper, before, PASS",
        "3510, shopper, shopper, after, REFUSE",
        "3510, shopper, shopper, before and after, REFUSE",
        "3510, operator, operator, never, PASS",
        "3510, shopper, operator, never, REFUSE"
    })
    void aClaimThatCitesTheInputGateIsAdmittedOnlyOnItsAuthorsAllowUnderItsPresentRules(
            int second, String asker, String citer, String stored, String verdict) {
        Client operator = serve.operator();
        var clients = Map.of("shopper", shopper, "colleague", colleague, "operator", operator);
        String binding = "/api/agents/shopper/input-rules";
        Runnable bind = () -> {
            var rule = Map.of("signal", "ETH/USD", "max_age_seconds", 600, "tolerance_pct", 1, "quorum", 2);
            operator.send("PUT", "/api/gate/input-rules/prices", Map.of("signals", List.of(rule)))
                    .json();
            operator.send("PUT", binding, Map.of("rules", "prices")).json();
        };
        operator.send("DELETE", binding, null);
        if (stored.contains("before")) {
            bind.run();
        }
        List<Map<String, Object>> rows = Stream.of(3500, second)
                .map(value -> Map.<String, Object>of(
                        "signal",
                        "ETH/USD",
                        "source",
                        "s" + value,
                        "value",
                        value,
                        "age_seconds",
                        1,
                        "max_age_seconds",
                        600,
                        "tolerance_pct",
                        1,
                        "quorum",
                        2))
                .toList();
        var inputs = Map.of(
                "counterfoil.inputs",
                clients.get(asker)
                        .post("/api/gate/inputs", rows)
                        .json()
                        .path("id")
                        .asText());
        if (stored.contains("after")) {
            bind.run();
        }
        var citing = new HashMap<>(claim("5"));
        citing.put("inputs", inputs);
        String hash = clients.get(citer)
                .post(
                        "/api/decisions",
                        Map.of("action_id", "buy", "decision", "SEND", "risk_band", "under-10", "claim", citing))
                .json()
                .path("entry_hash")
                .asText();

        JsonNode answer = clients.get(citer)
                .post("/api/decisions/" + hash + "/admit", Map.of("action", paying("5"), "inputs", inputs))
                .json();

        assertThat(answer.path("verdict").asText()).isEqualTo(verdict);
    }

    @Test
    void sixteenWritersKeepOneChainOnTheServerAndInTheFile() throws IOException {
        var environment = Map.of(
                "COUNTERFOIL_URL",
                serve.url(),
                "COUNTERFOIL_TOKEN",
                stranger.token(),
                "COUNTERFOIL_DATA",
                folder.toString());
        Path local = folder.resolve("local.jsonl");
        List<Child> writers = IntStream.range(0, 16)
                .mapToObj(i -> Product.command(
                        environment, "decide", "--action-id", "a" + i, "--log", local.toString(), "--", "true"))
                .toList();
        writers.forEach(writer -> Logs.assertEnds(writer, 0));

        Logs.assertEnds(run(stranger, "verify", "chain", local), 0, "32 entries");
        Logs.assertEnds(
                run(
                        stranger,
                        "summarize",
                        save(
                                "export.jsonl",
                                stranger.get("/api/decisions/export").body())),
                0,
                "SEND 16",
                "done 16");
    }

    @Test
    void decideRunsItsCommandOnlyOnceCommittedAndAdmitted() throws IOException {
        Path ran = folder.resolve("ran");
        Path claim = save("claim.json", claim("500"));
        Path within = save("within.json", Map.of("action", paying("500")));
        Path receipt = folder.resolve("receipt.json");
        var down = new Client("http://127.0.0.1:" + Product.freePort(), shopper.token());

        Logs.assertEnds(run(down, "decide", "--action-id", "a", "--", "touch", ran), 1, "is the server running");
        Logs.assertEnds(run(shopper, "decide", "--action-id", "a", "--log", folder, "--", "touch", ran), 1);
        Logs.assertEnds(
                run(
                        shopper,
                        "decide",
                        "--action-id",
                        "a",
                        "--decision",
                        "NO_SEND",
                        "--reason",
                        "no",
                        "--",
                        "touch",
                        ran),
                4);
        Logs.assertEnds(
                run(shopper, "decide", "--action-id", "a", "--amount-usd", "500", "--", "touch", ran),
                2,
                "send its claim");
        Logs.assertEnds(
                run(
                        colleague,
                        "decide",
                        "--action-id",
                        "a",
                        "--claim",
                        claim,
                        "--proposal",
                        within,
                        "--",
                        "touch",
                        ran),
                4,
                "authority");
        assertThat(ran).doesNotExist();

        var elsewhere = Map.of(
                "COUNTERFOIL_VERIFIER_TOKEN",
                shopper.token(),
                "DECISION_GATE_LOG_PATH",
                folder.resolve("local.jsonl").toString());
        Logs.assertEnds(
                Logs.run(
                        folder,
                        "",
                        "",
                        elsewhere,
                        "decide",
                        "--action-id",
                        "a",
                        "--claim",
                        claim,
                        "--proposal",
                        within,
                        "--verifier",
                        serve.url(),
                        "--verifier-keys",
                        keys,
                        "--receipt",
                        receipt,
                        "--",
                        "touch",
                        ran),
                0);
        assertThat(ran).exists();
        Logs.assertEnds(run(shopper, "verify", "receipt", receipt, "--keys", keys), 0, "said PASS");

        List<String> lines = Files.readAllLines(folder.resolve("local.jsonl"));
        Path cut = Files.write(folder.resolve("cut.jsonl"), lines.subList(0, lines.size() - 2));
        Logs.assertEnds(run(shopper, "verify", "chain", "--receipt", receipt, "--keys", keys), 0);
        Logs.assertEnds(
                run(shopper, "verify", "chain", cut, "--receipt", receipt, "--keys", keys), 4, "the tail was dropped");
        Logs.assertEnds(
                run(
                        shopper,
                        "verify",
                        "chain",
                        cut,
                        "--head",
                        Link.parse(lines.get(lines.size() - 1).getBytes(UTF_8)).hash()),
                4);
    }
}

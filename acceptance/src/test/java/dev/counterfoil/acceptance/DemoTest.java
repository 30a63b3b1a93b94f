package dev.counterfoil.acceptance;

import static dev.counterfoil.acceptance.Answers.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DemoTest {
    @TempDir
    static Path data;

    @TempDir
    static Path servesData;

    static Child demo;
    static JsonNode file;

    @BeforeAll
    static void start() throws IOException {
        Files.writeString(data.resolve("mine.txt"), "not the demo's");
        demo = demo(data).awaitOutput("Ctrl-C stops it");
        file = Json.MAPPER.readTree(data.resolve("demo.json").toFile());
    }

    @AfterAll
    static void stop() {
        demo.close();
    }

    @Test
    void itPrintsAnAllowAWarnAndThreeBlocksThatTheServerRecorded() {
        Map.of("known", "ALLOW", "fresh", "WARN", "frozen", "BLOCK", "sweeper", "BLOCK", "look_alike", "BLOCK")
                .forEach((payee, decision) -> {
                    String printed =
                            demo.out().split(payee(payee) + "\\)\\?\n", -1)[1].split("\n\n", -1)[0];
                    assertThat(printed).startsWith(decision);
                    if (decision.equals("BLOCK")) {
                        assertThat(printed).containsPattern("block +\\S*" + payee + "\\S*: \\w");
                    }
                    String id = printed.split("\\s+", -1)[2];
                    assertThat(client("operator").get("/api/gate/checks/" + id).body())
                            .containsIgnoringCase(payee(payee));
                    assertThat(client("other_operator")
                                    .get("/api/gate/checks/" + id)
                                    .status())
                            .isEqualTo(404);
                });
    }

    @Test
    @Order(1)
    void steadyHoldsAPassDrainedHasAMajorLineAndAnIncidentAndExposedFailsForItsApproval() {
        Client anyone = Client.anonymous(file.path("url").asText());
        JsonNode scores = anyone.get("/api/score?agent=drained").json();
        JsonNode approval = anyone.get("/api/blast?agent=exposed").json().at("/wallets/0/allowances/0");

        assertThat(anyone.get("/api/pass?agent=steady").json().path("holds").asBoolean())
                .isTrue();
        assertThat(scores.path("payments").findValuesAsText("level")).containsOnlyOnce("major");
        assertThat(scores.path("incidents")).hasSize(1);
        assertThat(failedChecks(anyone, "drained")).contains("no_open_incident", "month_in_character");
        assertThat(approval.path("unlimited").asBoolean()).isTrue();
        assertThat(failedChecks(anyone, "exposed")).containsExactly("no_unlimited_approval");
        assertThat(demo.out())
                .contains("steady: its Pass holds", "major line: $850.00 to 0x", "exposed: its Pass does not hold")
                .containsPattern("incident: \\S")
                .contains("unlimited approval: " + approval.path("spender").asText());
    }

    private static List<String> failedChecks(Client caller, String agent) {
        JsonNode pass = caller.get("/api/pass?agent=" + agent).json();
        assertThat(pass.path("holds")).hasToString("false");
        return pass.path("checks")
                .valueStream()
                .filter(check -> check.path("result").asText().equals("failed"))
                .map(check -> check.path("code").asText())
                .toList();
    }

    @Test
    @Order(2)
    void aSavedPassIsCheckedOfflineAndItsKeyIsPrivate(@TempDir Path saved) throws IOException {
        Client anyone = Client.anonymous(file.path("url").asText());
        Path keys = Files.writeString(
                saved.resolve("keys"),
                anyone.get("/.well-known/afg-pass-keys.json").body());
        Path list = Files.writeString(
                saved.resolve("list"), anyone.get("/api/pass/revocations").body());
        for (var expected : Map.of("steady", 0, "drained", 4).entrySet()) {
            Path pass = Files.writeString(
                    saved.resolve("pass"),
                    anyone.get("/api/pass?agent=" + expected.getKey()).body());
            Child verify = Product.command(
                    saved, "verify", "pass", "" + pass, "--keys", "" + keys, "--revocations", "" + list);
            assertThat(verify.exitCode()).as(verify.toString()).isEqualTo(expected.getValue());
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data.resolve("demo-run/pass-key.pem"))))
                .isEqualTo("rw-------");
    }

    @Test
    void itShowsOnePurchaseAndOneRefusal() {
        assertThat(demo.out())
                .contains("/forecast: paid, and got", "/almanac: not paid; the Gate refuses", "now holds $49.99.");
    }

    @Test
    void itsFileIsPrivateAndNamesEverything() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data.resolve("demo.json"))))
                .isEqualTo("rw-------");
        assertThat(file.fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder(("url rpc_url database_url admin_token operator_token other_operator_token "
                                + "proxy_url signer_url shop_url usdc_minter contracts agents payees")
                        .split(" "));
        assertThat(file.path("contracts").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("identity", "reputation", "validation", "usdc", "permit2");
        for (String agent : List.of("steady", "drained", "exposed")) {
            JsonNode listed = file.path("agents").path(agent);
            assertThat(client("operator")
                            .get("/api/index/agents/" + listed.path("id").asText())
                            .body())
                    .containsIgnoringCase(listed.path("wallet").asText());
        }
    }

    @Test
    void eachPayeeShowsItsOwnFactAndTheKnownOneShowsNone() {
        Map.of(
                        "fresh", "/familiarity/value/never_paid",
                        "frozen", "/freeze/value/frozen",
                        "sweeper", "/code/value/sweeper",
                        "forwarder", "/forwarding/value/forwards",
                        "swapper", "/swaps/value/swaps",
                        "claim", "/claim_selector/value/exposed")
                .forEach((payee, fact) -> {
                    assertThat(fact(payee, fact)).as(payee).hasToString("true");
                    assertThat(fact("known", fact)).as(fact).hasToString("false");
                });
        assertThat(fact("look_alike", "/familiarity/value/look_alike_of").asText())
                .isEqualToIgnoringCase(payee("known"));
        assertThat(fact("forwarder", "/funding/value/exits")).isNotEmpty();
    }

    @Test
    void itPrintsThePopulationAVerdictAndWhereTheStatusIs() {
        assertThat(demo.out())
                .contains("counts 10 agents, and the index holds 10", "The claim is false: ")
                .contains(file.path("url").asText() + "/status");
    }

    @Test
    void theStorysClaimsGetEveryOutcome() {
        assertThat(outcomes("steady")).containsExactlyInAnyOrder("true", "no_claim");
        assertThat(outcomes("exposed")).containsExactly("false");
        assertThat(outcomes("drained")).containsExactly("unknown");
        assertThat(feedback("steady").findValuesAsText("grounded")).containsOnlyOnce("true");
        assertThat(feedback("steady").findValuesAsText("revoked")).containsOnlyOnce("true");
    }

    @Test
    void theStorysAgentsStandAtEveryLevelUpToAHandshakeAndThoseThatPayAbove() {
        List<String> levels = IntStream.range(0, 10)
                .mapToObj(id -> client("operator")
                        .get("/api/index/agents/" + id)
                        .json()
                        .path("level")
                        .asText())
                .toList();
        assertThat(levels).containsExactly("9", "9", "9", "0", "1", "2", "3", "4", "5", "6");
    }

    @Test
    void itsStatusPageIsHealthyAndCountsTheStory() {
        var anyone = Client.anonymous(file.path("url").asText());
        eventually().untilAsserted(() -> {
            JsonNode status = anyone.get("/api/status").json();
            assertThat(status.at("/health/notices")).isEmpty();
            assertThat(Answers.figures(status))
                    .containsAllEntriesOf(Map.of(
                            "registry_agents", "10",
                            "population_gap", "0",
                            "feedback", "8",
                            "feedback_responses", "1",
                            "validation_requests_answered", "1",
                            "claims_without_verdict", "0",
                            "documents_never_asked", "0",
                            "wallets_covered", "10",
                            "agents_at_l9", "3",
                            "outbound_reach", "loopback"));
        });
        assertThat(anyone.get("/status").body()).contains("<h1>The index is current");
    }

    @Test
    void theCommandsThatItSuggestsWorkAsPrinted() {
        List<Integer> exitCodes = demo.out()
                .lines()
                .filter(line -> line.contains(" --data "))
                .map(line -> Child.start("suggested", Map.of(), List.of("sh", "-c", line))
                        .exitCode())
                .toList();
        assertThat(exitCodes).containsExactly(3, 0, 0, 0, 4, 0);
    }

    @Test
    void itRefusesAFolderThatIsInUseOrIsNotItsOwn(@TempDir Path other) throws IOException {
        Child second = demo(data);
        assertThat(second.exitCode()).isEqualTo(1);
        assertThat(second.err()).contains("another Counterfoil is using");
        assertThat(data.resolve("demo.json")).exists();

        Files.writeString(other.resolve("demo.json"), "mine");
        assertThat(demo(other).exitCode()).isEqualTo(2);
        assertThat(other.resolve("demo.json")).hasContent("mine");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void afterAKillItRunsAfreshInTheSameFolderAndLeavesNothingRunning() throws IOException {
        List<ProcessHandle> children = demo.handle().descendants().toList();
        demo.kill();
        eventually().until(() -> children.stream()
                .allMatch(child -> child.info().command().isEmpty()));

        Child again = demo(data, "--exit");
        assertThat(again.exitCode()).as("%s", again).isZero();
        assertThat(again.out()).contains("ALLOW", "WARN", "BLOCK");
        assertThat(data.resolve("demo.json"))
                .content()
                .doesNotContain(file.path("admin_token").asText());
        assertThat(data.resolve("demo-run/postgres/data/postmaster.pid")).doesNotExist();
        assertThat(data.resolve("mine.txt")).hasContent("not the demo's");
        assertThat(servesData).isEmptyDirectory();
    }

    private static Child demo(Path folder, String... flags) {
        var words = new ArrayList<>(List.of("demo", "--port", "0", "--data", folder.toString()));
        words.addAll(List.of(flags));
        return Product.command(servesData, words.toArray(String[]::new));
    }

    private static Client client(String who) {
        return new Client(file.path("url").asText(), file.path(who + "_token").asText());
    }

    private static JsonNode feedback(String agent) {
        return client("operator").get("/api/index/feedback?agent=" + agent).json();
    }

    private static List<String> outcomes(String agent) {
        return feedback(agent)
                .path("items")
                .valueStream()
                .map(item -> item.at("/verdict/outcome").asText(""))
                .filter(outcome -> !outcome.isEmpty())
                .toList();
    }

    private static String payee(String name) {
        return file.path("payees").required(name).asText();
    }

    /** A cold payee's flows may be measured after the first answer. */
    private static JsonNode fact(String payee, String pointer) {
        String path = "/api/gate/facts?agent=steady&amount=1&payee=" + payee(payee);
        return eventually()
                .until(() -> client("operator").get(path).json().at("/facts" + pointer), fact -> !fact.isMissingNode());
    }
}

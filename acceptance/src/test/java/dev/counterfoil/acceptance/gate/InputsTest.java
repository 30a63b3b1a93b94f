package dev.counterfoil.acceptance.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.core.value.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputsTest extends GateStory {
    private static final String INPUTS = "/api/gate/inputs";
    private static final String RULES = "/api/gate/input-rules/";
    private static final String HEADER = "signal,source,value,age_seconds,max_age_seconds,tolerance_pct,quorum\n";
    private static final String LENIENT = HEADER + "ETH/USD,kraken,3500,5,60,50,1";
    private static final String PRICES =
            "{'signals': [{'signal': 'ETH/USD', 'max_age_seconds': 60, 'tolerance_pct': 1, 'quorum': %d}]}";

    private static String example() throws IOException {
        return Files.readString(Product.home().resolve("docs/examples/inputs.csv"));
    }

    private Api enrol(String name) {
        return operator.as(operator.post("/api/agents", "{'name': '" + name + "', 'wallets': []}")
                .ok()
                .path("key")
                .asText());
    }

    private void storeRules(String name, int quorum) {
        operator.send("PUT", RULES + name, PRICES.formatted(quorum)).ok();
    }

    private static String decision(Api.Reply reply) {
        return reply.ok().path("decision").asText();
    }

    private static String pathOf(JsonNode answer) {
        return INPUTS + "/" + answer.path("id").asText();
    }

    @Test
    void theExampleHoldsWhateverTypeCurlGaveIt() throws IOException {
        for (String type : List.of(
                "text/csv", "application/x-www-form-urlencoded", "application/json", "text/plain; charset=utf-8")) {
            JsonNode answer = operator.post(
                            INPUTS + "?require=ETH/USD&require=rainfall", example(), "Content-Type", type)
                    .ok();

            assertThat(answer.findValuesAsText("decision")).containsExactly("allow");
            assertThat(answer.findValuesAsText("center")).containsExactly("3510", "22.5");
            assertThat(answer.findValuesAsText("low")).containsExactly("3474.9", "20.25");
            assertThat(answer.findValuesAsText("status"))
                    .containsExactly("accepted", "accepted", "deviant", "accepted", "accepted", "stale");
        }
        assertThat(decision(operator.post(INPUTS, example().replace("3510", "4000"))))
                .isEqualTo("block");
        assertThat(decision(operator.post(INPUTS + "?require=wind", example()))).isEqualTo("block");
        assertThat(decision(operator.post(INPUTS, ""))).isEqualTo("block");
    }

    @Test
    void aBundleSentInChunksIsReadToo() throws IOException {
        byte[] rows = example().getBytes(UTF_8);
        var chunked = HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(rows));

        assertThat(decision(operator.send("POST", INPUTS, chunked))).isEqualTo("allow");
    }

    @Test
    void aRecordIsThereOnceItIsAnsweredAndOnlyItsOwnersReadIt() throws SQLException {
        Api key = enrol("one");
        JsonNode answer = key.post(INPUTS, LENIENT).ok();

        try (Connection database = world.postgres.connect();
                ResultSet record = database.createStatement()
                        .executeQuery(
                                "select kind, body, (select name from gate.agent where id::text = subject) agent from ledger.gate_record where id = '"
                                        + answer.path("id").asText() + "'")) {
            assertThat(record.next()).isTrue();
            JsonNode content =
                    Json.read(record.getBytes("body"), JsonNode.class).path("content");
            assertThat(List.of(record.getString("kind"), record.getString("agent")))
                    .containsExactly("gate.inputs", "one");
            assertThat(content.path("decision").asText()).isEqualTo("allow");
            assertThat(Instant.parse(content.path("fresh_until").asText()))
                    .isEqualTo(
                            Instant.parse(answer.path("evaluated_at").asText()).plusSeconds(55));
        }
        assertThat(key.get(pathOf(answer)).ok()).isEqualTo(answer);
        assertThat(operator.get(pathOf(answer)).ok()).isEqualTo(answer);
        for (Api other : List.of(enrol("two"), anotherOperator(), operator.as(null))) {
            other.get(pathOf(answer)).refused(404, "no such result");
            other.get(pathOf(answer) + "/evidence").refused(404, "no such result");
        }
    }

    @Test
    void listingChecksPassesOverTheseRecords() {
        Api key = enrol("one");
        JsonNode check = key.post("/api/gate/check", "{'payee': '" + seller + "', 'amount_usd': 1}")
                .ok();
        JsonNode inputs = key.post(INPUTS, LENIENT).ok();
        operator.post(INPUTS, LENIENT).ok();

        for (Api reader : List.of(key, operator)) {
            assertThat(reader.get("/api/gate/checks?limit=1").ok().path("items"))
                    .containsExactly(check);
        }
        key.get("/api/gate/checks/" + inputs.path("id").asText()).refused(404, "no such check");
        key.get(pathOf(check)).refused(404, "no such result");
    }

    @Test
    void theCommandReplaysARecordUnderTheRulesThatItWasJudgedBy(@TempDir Path folder) throws IOException {
        storeRules("prices", 2);
        String rows = "signal,source,value,observed_at\nETH/USD,a,1,%s\nETH/USD,b,1.01,%<s".formatted(Instant.now());
        ObjectNode answer = (ObjectNode)
                operator.post(INPUTS + "?rules=prices&require=eth/usd", rows).ok();
        storeRules("prices", 3);

        JsonNode evidence = operator.get(pathOf(answer) + "/evidence").ok();
        try (Child replay = Product.command(
                folder,
                "inputs",
                Files.write(folder.resolve("rows"), Json.write(evidence.path("rows")))
                        .toString(),
                "--rules=" + Files.write(folder.resolve("rules"), Json.write(evidence.path("rules"))),
                "--require=" + evidence.at("/require/0").asText(),
                "--at=" + evidence.path("evaluated_at").asText(),
                "--json")) {
            assertThat(replay.exitCode()).as("%s", replay).isZero();
            assertThat(Json.MAPPER.readTree(replay.out())).isEqualTo(answer.without("id"));
        }
    }

    @Test
    void requestsUnderOneIdempotencyKeyShareOneRecord() {
        List<CompletableFuture<JsonNode>> repeats = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> operator.post(INPUTS, LENIENT, "Idempotency-Key", "k")
                                .ok(),
                        task -> new Thread(task).start()))
                .limit(8)
                .toList();
        JsonNode first = repeats.get(0).join();

        assertThat(repeats).map(CompletableFuture::join).containsOnly(first);
        assertThat(List.of(
                        operator.post(INPUTS, LENIENT),
                        operator.post(INPUTS, LENIENT + "\n", "Idempotency-Key", "k"),
                        operator.post(INPUTS + "?require=wind", LENIENT, "Idempotency-Key", "k"),
                        enrol("one").post(INPUTS, LENIENT, "Idempotency-Key", "k")))
                .map(reply -> reply.ok().path("id"))
                .doesNotContain(first.path("id"));
    }

    @Test
    void rulesAreVersionedAndAreTheirOperatorsAlone() {
        storeRules("prices", 1);
        storeRules("Prices", 2);
        JsonNode answer = operator.post(INPUTS + "?rules=prices", LENIENT).ok();

        assertThat(answer.path("rules")).hasToString("{\"name\":\"prices\",\"version\":2}");
        assertThat(answer.at("/signals/0/tolerance_pct").asText()).isEqualTo("1");
        assertThat(answer.path("decision").asText()).isEqualTo("block");
        assertThat(operator.get(RULES + "prices?version=1")
                        .ok()
                        .at("/signals/0/quorum")
                        .asInt())
                .isOne();
        assertThat(operator.get("/api/gate/input-rules").ok().findValuesAsText("version"))
                .containsExactly("2");
        assertThat(operator.send(
                                "PUT",
                                RULES + "copy",
                                operator.get(RULES + "prices").body())
                        .ok()
                        .path("version")
                        .asInt())
                .isOne();
        anotherOperator().get(RULES + "prices").refused(404, "none named prices");
        anotherOperator().post(INPUTS + "?rules=prices", LENIENT).refused(404, "none named prices");
        operator.as(null).post(INPUTS + "?rules=prices", LENIENT).refused(401, "token");
        operator.send("PUT", RULES + "prices", PRICES.formatted(0)).refused(422, "signals[0].quorum");
    }

    @Test
    void aBoundAgentCannotEscapeItsRules() {
        String binding = "/api/agents/one/input-rules";
        Api key = enrol("one");
        storeRules("strict", 2);
        storeRules("lax", 1);
        operator.send("PUT", binding, "{'rules': 'none-such'}").refused(404, "none named none-such");
        operator.send("PUT", binding, "{'rules': 'strict'}").ok();

        assertThat(key.get(binding).ok().path("rules").asText()).isEqualTo("strict");
        assertThat(decision(key.post(INPUTS, LENIENT))).isEqualTo("block");
        assertThat(decision(key.post(INPUTS + "?rules=strict", LENIENT))).isEqualTo("block");
        key.post(INPUTS + "?rules=lax", LENIENT).refused(403, "bound it to strict");
        key.send("PUT", RULES + "strict", PRICES.formatted(1)).refused(403, "operator token");
        key.send("PUT", binding, "{'rules': 'lax'}").refused(403, "operator token");
        key.send("DELETE", binding, "").refused(403, "operator token");
        anotherOperator().send("DELETE", binding, "").refused(404, "no agent");

        operator.send("DELETE", binding, "").ok();
        assertThat(decision(key.post(INPUTS + "?rules=lax", LENIENT))).isEqualTo("allow");
    }

    @Test
    void aStrangerMayTryASmallBundleAndAnAuditorOnlyReads() {
        Api stranger = operator.as(null);
        Api auditor = operator.as(operator.post("/api/tokens", "{'role': 'auditor'}")
                .ok()
                .path("token")
                .asText());
        JsonNode tried = stranger.post(INPUTS, LENIENT).ok();

        assertThat(stranger.get(pathOf(tried)).ok()).isEqualTo(tried);
        stranger.post(INPUTS, LENIENT + " ".repeat(16_384)).refused(413, "without a token");
        auditor.post(INPUTS, LENIENT).refused(403, "only reads");
        auditor.get(pathOf(operator.post(INPUTS, LENIENT).ok())).ok();
    }

    @Test
    void whatIsWrongOrTooLargeIsRefusedWithItsCause() {
        operator.post(INPUTS, HEADER + "p,a,'3,500',1,60,1,1").refused(400, "line 2, column value, '3,500'");
        operator.post(INPUTS, "[{'signal': 'p', 'source': 'a', 'value': 'NaN'}]")
                .refused(400, "row 1, field value");
        operator.post(INPUTS + "?requires=p", LENIENT).refused(400, "requires: unknown parameter");
        operator.post(INPUTS + "?rules=", LENIENT).refused(400, "rules: a value is required");
        operator.post(INPUTS + "?rules=a&rules=b", LENIENT).refused(400, "rules: name one");
        operator.post(INPUTS, HEADER + "p,a,1,1,60,1,1\n".repeat(10_001)).refused(400, "limit of 10000 rows");
        assertThat(operator.post(INPUTS, HEADER + "p,a,1,1,60,1,1\n".repeat(10_000))
                        .ok()
                        .at("/signals/0/observations"))
                .hasSize(10_000);
    }

    @Test
    void whileRecordsCannotBeWrittenNoAnswerLeavesAndWaitingBundlesAreBounded() throws SQLException {
        String large = LENIENT + " ".repeat(1_000_000);
        List<CompletableFuture<Api.Reply>> replies;
        try (Connection database = world.postgres.connect()) {
            database.setAutoCommit(false);
            database.createStatement().execute("lock table gate.idempotency");
            replies = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> operator.post(INPUTS, large, "Idempotency-Key", "k"),
                            task -> new Thread(task).start()))
                    .limit(17)
                    .toList();
            ((Api.Reply) CompletableFuture.anyOf(replies.toArray(CompletableFuture[]::new))
                            .join())
                    .refused(503, "than there is room for");
        }
        assertThat(replies).filteredOn(reply -> reply.join().status() == 200).hasSize(16);
        operator.post(INPUTS, large).ok();
    }

    @Test
    void theOpenApiDocumentDescribesTheAnswerAsItIsGiven() {
        JsonNode described =
                operator.get("/q/openapi?format=json").ok().at("/components/schemas/InputsAnswer/properties");

        assertThat(described.properties())
                .map(Map.Entry::getKey)
                .containsExactlyInAnyOrderElementsOf(operator.post(INPUTS, LENIENT)
                        .ok()
                        .propertyStream()
                        .map(Map.Entry::getKey)
                        .toList());
    }
}

package dev.counterfoil.status.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.status.Postgres;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(Postgres.class)
class FiguresTest extends OnBase {
    private static final String SECOND_CHAIN = """
            insert into chain.cursor (chain_id, block, block_hash, block_time, head, fresh_at, final_time,
                registry_from, registry_start, began, confirmed_to, registry_confirmed_from, history_days, sources)
            values (1, 700, '', now(), 700, now(), now(), 500, 100, 600, 650, 500, 30, '')""";

    @Test
    void theFiguresAreThoseOfTheChainsOwnRows() {
        Map<String, String> values = values(after());
        """
        index_block=50000 blocks_behind=2 recovered_events=3 registry_agents=60 held_agents=60 population_gap=0
        population_block=49000 feedback=90 newest_feedback_block=1090 feedback_revocations=4 feedback_responses=6
        validation_requests=5 validation_requests_answered=2 wallets_bound=20 wallets_tracked=20 wallets_covered=16
        claims=30 verdicts_true=7 verdicts_false=3 verdicts_no_claim=11 verdicts_unknown=5 claims_without_verdict=4
        verdicts_changed=2 oldest_verdict_at=2026-03-01T13:00:00Z newest_verdict_at=2026-03-02T14:00:00Z
        documents_asked=23 documents_never_asked=4 agents_without_uri=6 agents_document_never_asked=8
        agents_at_l4=6 agents_at_l9=5 agents_without_level=5 agents_payments_not_measured=7""".lines()
                .flatMap(line -> List.of(line.split(" ")).stream())
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> assertThat(values).containsEntry(pair[0], pair[1]));
        assertThat(sum(values, "agents_document_.*|agents_without_uri")).isEqualTo(60);
        assertThat(sum(values, "agents_at_l.|agents_without_level")).isEqualTo(60);
    }

    @Test
    @Tag("full")
    void everyPublishedStatementGivesWhatWasPublishedInPsql() throws IOException {
        JsonNode status = after(SECOND_CHAIN, check("2e70", "null"));
        assertThat(status.path("figures")).hasSizeGreaterThan(100);
        var script = new StringBuilder();
        var expected = new StringBuilder();
        for (JsonNode figure : status.path("figures")) {
            String name = figure.path("chain") + " " + figure.path("id").asText();
            script.append("\\echo " + name + "\n" + figure.path("sql").asText() + ";\n");
            expected.append(name + "\n" + figure.path("value").asText("") + "\n");
        }
        assertThat(psql(script.toString())).isEqualTo(expected.toString());

        assertThat(psql(status.at("/sources/workers/sql").asText()).lines().map(row -> row.split("\\|", 2)[0]))
                .containsExactlyElementsOf(status.path("workers").findValuesAsText("name"));
        assertThat(psql(status.at("/sources/changed_verdicts/sql").asText()).lines())
                .satisfiesExactly(
                        row -> assertThat(row).startsWith("8453|2|0x00000002|1|1002|0|true|false|"),
                        row -> assertThat(row).startsWith("8453|1|0x00000001|1|1001|0|true|false|"));
    }

    @Test
    void everyFiguresStatementGivesOneRowWithItsValue() throws SQLException {
        try (var connection = postgres.connect(ServiceRole.STATUS);
                var statement = connection.createStatement()) {
            for (JsonNode figure : after(SECOND_CHAIN).path("figures")) {
                var rows = statement.executeQuery(figure.path("sql").asText());
                assertThat(rows.getMetaData().getColumnCount()).isOne();
                assertThat(rows.next()).isTrue();
                assertThat(rows.getString(1))
                        .as("%s", figure)
                        .isEqualTo(figure.path("value").asText(null));
                assertThat(rows.next()).isFalse();
                assertThat(figure.hasNonNull("not_measured")).isNotEqualTo(figure.hasNonNull("value"));
            }
        }
    }

    @Test
    void aChangedVerdictLinksToItsHistory() {
        assertThat(after().path("changed_verdicts").findValuesAsText("history"))
                .containsExactly("/api/index/feedback/1002/0?chain=8453", "/api/index/feedback/1001/0?chain=8453");
        assertThat(page()).contains("Agent 2, feedback 1");
    }

    @Test
    void thePopulationIsAsOldAsItsCheck() {
        JsonNode gap = figure(after(), "population_gap");
        assertThat(Duration.between(
                        Instant.parse(gap.path("observed_at").asText()),
                        Instant.parse(gap.path("measured_at").asText())))
                .isBetween(Duration.ofMinutes(179), Duration.ofMinutes(190));
        assertThat(page()).contains("as it was 3 h ago");
    }

    @Test
    void aCounterThatCouldNotBeReadIsNotZero() {
        JsonNode status = after(check("null", "'the node has no state for that block'"));
        assertThat(values(status))
                .containsEntry("registry_agents", "null")
                .containsEntry("population_gap", "null")
                .containsEntry("held_agents", "60");
        assertThat(why(status, "population_gap")).isEqualTo("the node has no state for that block");
        assertThat(unknowns(status)).contains("population");
    }

    @Test
    void withoutACheckOfThisIndexThereIsNoPopulation() {
        assertThat(why(after("update chain.cursor set epoch = gen_random_uuid()"), "held_agents"))
                .contains("rebuilt");
        assertThat(why(after("truncate finding.population_check"), "registry_agents"))
                .contains("no population check");
    }

    @Test
    void aRegistryThatIsUnreadOrOffIsNotCounted() {
        JsonNode backfilling = after("update chain.cursor set registry_from = 30000");
        assertThat(why(backfilling, "feedback")).contains("still being read");
        assertThat(unknowns(backfilling)).contains("backfill");
        assertThat(backfilling.at("/health/state").asText()).isEqualTo("catching_up");

        JsonNode off = after("update chain.cursor set registry_start = null");
        assertThat(List.of("registry_agents", "verdicts_true", "agents_at_l0", "registry_gaps"))
                .allSatisfy(id -> assertThat(why(off, id)).contains("not indexed"));
        assertThat(unknowns(off)).contains("registry_off");
        assertThat(off.at("/health/state").asText()).isEqualTo("ok");
    }

    @Test
    void whatIsNotKnownFollowsTheState() {
        List<String> causes = List.of("census_off", "blocks_read_once", "history_read_once", "outbound_off");
        assertThat(unknowns(after()))
                .contains("verdicts_unknown", "wallet_backfill", "honest_nodes")
                .doesNotContainAnyElementsOf(causes);
        assertThat(unknowns(after(
                        "update worker.setting set value = 'none'",
                        "update chain.cursor set census = false, confirmed_to = 9, registry_confirmed_from = 200")))
                .containsAll(causes);

        JsonNode holed =
                after("insert into chain.registry_gap values (8453, 5, 9, 'registration')", check("62", "null"));
        assertThat(unknowns(holed)).contains("gap", "missing_agents");
        assertThat(summary(holed)).contains("2 agents fewer");
    }

    @Test
    void enrollingAWalletChangesNoFigure() {
        JsonNode before = after();
        long operator = postgres.operator("private").id();
        JsonNode enrolled = after("""
                with agent as (insert into gate.agent (operator_id, name) values (%d, 'secret') returning *)
                insert into gate.wallet (operator_id, agent_id, address)
                select operator_id, id, decode(repeat('ab', 20), 'hex') from agent;
                insert into chain.scan (id, chain_id, scope, from_block, covered_since, complete, confirmed_from)
                values (-3, 8453, 'enrolled', 0, 'epoch', true, 0);
                insert into chain.tracked (chain_id, scan_id, scope, wallet)
                values (8453, -3, 'enrolled', decode(repeat('ab', 20), 'hex')), (8453, -3, 'enrolled', int4send(19))
                """.formatted(operator));
        assertThat(values(enrolled)).isEqualTo(values(before));
        assertThat(enrolled.path("unknowns")).isEqualTo(before.path("unknowns"));
    }

    @Test
    void eachChainHasItsOwnFigures() {
        JsonNode status = after(SECOND_CHAIN);
        assertThat(status.path("figures"))
                .filteredOn(figure -> figure.path("id").asText().equals("index_block"))
                .map(figure -> figure.path("chain") + " " + figure.path("value"))
                .containsExactly("1 700", "8453 50000");
        assertThat(summary(status)).startsWith("Chain 1: ");
        assertThat(page()).containsSubsequence("<h2>Chain 1<", "<h2>Chain 8453 (base)<");
    }

    @Test
    void theAnswerAfterARunOnDemandShowsItsResult() {
        after();
        postgres.sql(check("61", "null"));
        notifications.deliver("worker", "index.population");
        assertThat(values(status())).containsEntry("population_gap", "1");
    }

    @Test
    void aCrowdBringsAtMostOneReadingASecond() {
        after();
        Instant began = Instant.now();
        long readings = IntStream.range(0, 100)
                .mapToObj(i -> figure(status(), "feedback").path("measured_at"))
                .distinct()
                .count();
        assertThat(readings)
                .isLessThanOrEqualTo(3 + Duration.between(began, Instant.now()).toSeconds());
    }

    private static String check(String counted, String whyNot) {
        return "insert into finding.population_check select gen_random_uuid(), 8453, now(), 50000, epoch, 0, true, 60, "
                + counted + ", " + whyNot + " from chain.cursor where chain_id = 8453";
    }

    private static String why(JsonNode status, String id) {
        assertThat(figure(status, id).path("value").isNull()).as(id).isTrue();
        return figure(status, id).path("not_measured").asText();
    }

    private static int sum(Map<String, String> values, String ids) {
        return values.keySet().stream()
                .filter(id -> id.matches(ids))
                .mapToInt(id -> Integer.parseInt(values.get(id)))
                .sum();
    }

    /** Far from UTC and with another date style, neither of which may matter. */
    private String psql(String script) throws IOException {
        var command = new ProcessBuilder("psql", "-XAt", postgres.url(ServiceRole.STATUS)).redirectErrorStream(true);
        command.environment().putAll(Map.of("PGTZ", "Asia/Kathmandu", "PGDATESTYLE", "German"));
        Process psql = command.start();
        try (var input = psql.getOutputStream()) {
            input.write(script.getBytes(UTF_8));
        }
        return new String(psql.getInputStream().readAllBytes(), UTF_8);
    }
}

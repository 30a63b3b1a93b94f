package dev.counterfoil.status.report;

import static io.restassured.RestAssured.get;
import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.status.Postgres;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Base64;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(Postgres.class)
class TroubleTest extends OnBase {
    @Test
    void aHealthyIndexHasNoNotice() {
        JsonNode status = after();
        assertThat(status.at("/health/state").asText()).isEqualTo("ok");
        assertThat(status.at("/health/notices")).isEmpty();
        assertThat(status.path("workers").findValuesAsText("state")).containsOnly("ok");
    }

    @Test
    void aNodeThatIsDownIsTheHeadline() {
        JsonNode status = after(
                "update chain.cursor set fresh_at = now() - interval '10 minutes'",
                "update worker.run set succeeded = false where name = 'index.follow'");
        assertThat(summary(status)).startsWith("The node is down");
        assertThat(status.at("/health/notices/1").asText()).contains("block 50000", "10 min ago");
        assertThat(page()).contains("<h1>The node is down");
    }

    @Test
    void aNodeThatAnswersAndIsStuckIsNoticed() {
        assertThat(summary(after("update chain.cursor set head = block, fresh_at = now() - interval '2 hours'")))
                .contains("no recent block");
    }

    @Test
    void anIndexerThatStoppedIsNotBlamedOnTheNode() {
        JsonNode status = after("""
                update worker.run set succeeded = false, ran_at = now() - interval '2 hours',
                    succeeded_at = now() - interval '3 hours' where name = 'index.follow'""");
        assertThat(summary(status)).contains("The indexer is not following");
    }

    @Test
    void aWorkerIsOverdueByItsOwnRecord() {
        JsonNode status =
                after("update worker.run set succeeded_at = now() - interval '3 hours' where name = 'index.claims'");
        assertThat(status.path("workers"))
                .filteredOn(worker -> worker.path("overdue").asBoolean())
                .map(worker -> worker.path("name").asText())
                .containsExactly("index.claims");
        assertThat(summary(status)).contains("index.claims", "is overdue", "3 h ago");
    }

    @Test
    void beforeAnyIndexerHasRunEveryFigureAndWorkerIsStillListed() {
        JsonNode status = after("delete from chain.cursor", "truncate worker.run");
        assertThat(values(status).values()).containsOnly("null");
        assertThat(figure(status, "index_block").path("not_measured").asText()).contains("has not read a block");
        assertThat(status.path("workers").findValuesAsText("state"))
                .isNotEmpty()
                .containsOnly("never_run");
        assertThat(page()).contains("has never run");
    }

    @Test
    void withTheDatabaseDownTheOldFiguresStandWithTheirAge() {
        after();
        postgres.kill();
        try {
            Instant died = Instant.now();
            JsonNode status = until(now -> summary(now).contains("The database is not answering"));
            assertThat(values(status)).containsEntry("feedback", "90");
            assertThat(status.path("figures").findValuesAsText("measured_at"))
                    .allMatch(at -> Instant.parse(at).isBefore(died));
            assertThat(page()).contains("<h1>The database is not answering");
        } finally {
            postgres.restart();
        }
        until(now -> now.at("/health/state").asText().equals("ok"));
    }

    @Test
    void aCountThatIsStuckHoldsUpNeitherTheAnswerNorTheIndexsBlock() throws SQLException {
        after();
        try (var connection = postgres.connect();
                var statement = connection.createStatement()) {
            statement.execute("begin; lock chain.feedback");
            postgres.sql("update chain.cursor set block = 50001");
            JsonNode status = until(now -> values(now).get("index_block").equals("50001"));
            assertThat(values(status)).containsEntry("feedback", "90");
        }
    }

    @Test
    void aDroppedIndexIsReported() {
        after();
        postgres.sql("drop schema chain cascade");
        until(now -> summary(now).contains("refused the query"));
    }

    @Test
    void thePageEscapesWhatItIsGivenAndAdmitsOnlyItsOwnStyle() {
        after("update worker.run set result = '<script>alert(1)</script>'");
        var page = get("/status");
        assertThat(page.asString()).contains("&lt;script&gt;").doesNotContain("<script");
        String style = page.asString().split("</?style>", -1)[1];
        assertThat(page.header("Content-Security-Policy"))
                .startsWith("default-src 'none'")
                .contains(Base64.getEncoder().encodeToString(Hashes.sha256(style.getBytes(UTF_8))));
    }

    @Test
    void thePageAdmitsCallersAsTheApiDoes() {
        given().header("Authorization", "Bearer wrong").get("/status").then().statusCode(401);
    }
}

package dev.counterfoil.indexer;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.devnet.Registration;
import io.restassured.path.json.JsonPath;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** What the tests of the record probe and of levels share. */
abstract class GradingTest extends IndexerTest {
    final AgentSite site = new AgentSite();

    /** Its port may next be another test's, so nothing of it is left to be asked. */
    @AfterEach
    void closeSite() {
        postgres.sql("update finding.probe set due_at = null");
        site.close();
    }

    Registration registerUri(String uri) {
        return chain.registerUri(chain.wallet(), uri);
    }

    static String listing(String service, String endpoint) {
        return "{\"name\":\"A\",\"services\":[{\"name\":\"%s\",\"endpoint\":\"%s\"}]}".formatted(service, endpoint);
    }

    JsonPath agent(Registration registration) {
        registered(registration);
        return given().get("/api/index/agents/" + registration.id())
                .then()
                .statusCode(200)
                .extract()
                .jsonPath();
    }

    void runRound() {
        indexed();
        given().auth()
                .oauth2(postgres.adminToken())
                .post("/api/index/records/run")
                .then()
                .statusCode(200);
    }

    /** Waits for the worker: unlike {@link #agent}, this has nothing judged. */
    void reaches(Registration registration, int level) {
        eventually(
                () -> assertThat(postgres.sql("select level from finding.level where token_id = ?", registration.id()))
                        .containsExactly(Integer.toString(level)));
    }

    List<String> verdicts(Registration registration) {
        return postgres.sql(
                "select tag from ledger.indexer_record where subject = ? order by id",
                "level:" + CHAIN + ":" + registration.id());
    }
}

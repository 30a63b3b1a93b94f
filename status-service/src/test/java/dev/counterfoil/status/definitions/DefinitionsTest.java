package dev.counterfoil.status.definitions;

import static io.restassured.RestAssured.get;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.status.Postgres;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import java.io.File;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(Postgres.class)
class DefinitionsTest {
    private static final String FAMILIARITY = "/def/counterfoil.payee.familiarity.v1";

    @Test
    void everyDefinitionInTheSourceIsServed() {
        String[] files =
                new File(System.getProperty("counterfoil.home"), "libs/core/src/main/resources/definitions").list();
        assertThat(get("/def").jsonPath().getList("items.id", String.class))
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(files)
                        .map(name -> name.replace(".json", ""))
                        .toList());
    }

    @Test
    void aProgramGetsJsonWithTheThresholdsInUse() {
        get(FAMILIARITY)
                .then()
                .contentType("application/json")
                .body("thresholds.funding_floor_usd", equalTo(Counterparty.FUNDING_FLOOR.toString()));
    }

    @Test
    void aBrowserGetsAPageWhoseTextIsEscaped() {
        String browser = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8";
        given().accept(browser)
                .get("/def")
                .then()
                .contentType("text/html")
                .body(containsString("href=\"" + FAMILIARITY));
        given().accept(browser)
                .get(FAMILIARITY)
                .then()
                .body(containsString("What it does not claim"), containsString("agent&#39;s"));
    }

    @Test
    void anUnknownIdIsAProblem() {
        get("/def/nothing")
                .then()
                .statusCode(404)
                .contentType("application/problem+json")
                .body("code", equalTo("not_found"));
    }
}

package dev.counterfoil.status.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.worker.Jobs;
import dev.counterfoil.testkit.postgres.TestPostgres;
import io.restassured.RestAssured;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;

/** Each test starts from the contents of {@code base.sql}. */
abstract class OnBase {
    TestPostgres postgres;

    @Inject
    Notifications notifications;

    @BeforeEach
    void fill() throws IOException {
        try (var script = OnBase.class.getResourceAsStream("/base.sql")) {
            postgres.sql("""
                    alter table finding.population_check disable trigger append_only;
                    truncate finding.population_check;
                    """ + new String(script.readAllBytes(), UTF_8));
        }
    }

    /** Makes the changes, and returns a status that was read wholly after them. */
    JsonNode after(String... changes) {
        List.of(changes).forEach(postgres::sql);
        Instant changed = Instant.now();
        notifications.deliver(Jobs.RAN, "test");
        return until(status -> status.findValues("measured_at").stream()
                .allMatch(at -> at.isTextual() && Instant.parse(at.asText()).isAfter(changed)));
    }

    static JsonNode until(Predicate<JsonNode> wanted) {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(2))
                .until(OnBase::status, wanted);
    }

    static JsonNode status() {
        return Json.read(
                RestAssured.get("/api/status").then().statusCode(200).extract().asByteArray(), JsonNode.class);
    }

    static String page() {
        return RestAssured.get("/status").then().statusCode(200).extract().asString();
    }

    static JsonNode figure(JsonNode status, String id) {
        return entry(status.path("figures"), "id", id);
    }

    static JsonNode entry(JsonNode list, String field, String value) {
        return list.valueStream()
                .filter(entry -> entry.path(field).asText().equals(value))
                .findFirst()
                .orElseThrow();
    }

    static Map<String, String> values(JsonNode status) {
        return status.path("figures")
                .valueStream()
                .collect(Collectors.toMap(figure -> figure.path("id").asText(), figure -> figure.path("value")
                        .asText()));
    }

    static List<String> unknowns(JsonNode status) {
        return status.path("unknowns").findValuesAsText("id");
    }

    static String summary(JsonNode status) {
        return status.at("/health/summary").asText();
    }
}

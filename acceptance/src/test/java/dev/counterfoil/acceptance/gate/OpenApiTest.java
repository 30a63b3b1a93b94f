package dev.counterfoil.acceptance.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpenApiTest extends GateStory {
    private static List<String> fields(JsonNode object) {
        return object.propertyStream().map(field -> field.getKey()).toList();
    }

    @Test
    void theDocumentDescribesACheckAsItIsReallyAskedAndAnswered() {
        JsonNode document = operator.get("/q/openapi?format=json").ok();
        JsonNode schemas = document.at("/components/schemas");
        JsonNode check = document.path("paths").path("/api/gate/check").path("post");
        JsonNode answer = new Buyer("buyer", budget("1", "")).asks(seller, "1");

        assertThat(check.path("requestBody").findValuesAsText("$ref"))
                .containsOnly("#/components/schemas/CheckRequest");
        assertThat(check.path("responses").findValuesAsText("$ref"))
                .containsOnly("#/components/schemas/Answer", "#/components/schemas/Problem");
        assertThat(fields(schemas.at("/CheckRequest/properties"))).contains("agent", "payee", "amount_usd", "dry_run");
        assertThat(fields(schemas.at("/Answer/properties"))).containsExactlyInAnyOrderElementsOf(fields(answer));
        assertThat(fields(schemas.at("/Facts/properties")))
                .containsExactlyInAnyOrderElementsOf(fields(answer.path("facts")));
        assertThat(schemas.at("/Level/enum")).contains(answer.path("decision"));
        assertThat(fields(schemas))
                .doesNotContain("RoutingContext")
                .containsAll(document.findValuesAsText("$ref").stream()
                        .map(ref -> ref.substring(ref.lastIndexOf('/') + 1))
                        .toList());
    }
}

package dev.counterfoil.portal.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Json;

/** An API's answer of any status. What is not JSON is held as one string. */
public record Reply(int status, JsonNode json) {
    public static Reply problem(int status, String code, String detail) {
        return new Reply(
                status, Json.MAPPER.createObjectNode().put("code", code).put("detail", detail));
    }

    /** A 202 is not yet an answer. */
    public boolean ok() {
        return status / 100 == 2 && status != 202;
    }

    public String detail() {
        return json.path("detail").asText("the service answered HTTP " + status);
    }
}

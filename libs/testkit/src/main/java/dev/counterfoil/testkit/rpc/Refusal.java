package dev.counterfoil.testkit.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Json;

/** A JSON-RPC error of the front's own, with the HTTP status that it has outside a batch. */
final class Refusal extends Exception {
    private final Refused reason;
    private final int status;
    private final int code;

    Refusal(Refused reason, int status, int code, String message) {
        super(message, null, false, false);
        this.reason = reason;
        this.status = status;
        this.code = code;
    }

    Refused reason() {
        return reason;
    }

    int status() {
        return status;
    }

    JsonNode answerTo(JsonNode request) {
        ObjectNode answer = Json.MAPPER.createObjectNode().put("jsonrpc", "2.0");
        answer.set("id", request.get("id"));
        answer.putObject("error").put("code", code).put("message", getMessage());
        return answer;
    }
}

package dev.counterfoil.portal.desk;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.portal.view.Form;
import java.util.List;
import java.util.stream.Collectors;

/** What the Desk's editors are filled with: what was just typed, else what is stored. No secret is ever put back. */
final class Drafts {
    private static final String FIRST_RULE = """
            function rule(ctx) {
              if (ctx.method === "DELETE") return { action: "deny", reason: "no deleting" };
              return { action: "allow" };
            }""";

    /** Of a connection's terms, those that its form may be unable to show. */
    static final List<String> CARRIED = List.of("mcp", "plain_headers", "methods", "tools");

    private Drafts() {}

    static JsonNode policy(Form form, JsonNode stored) {
        if (!form.pressed().isEmpty()) {
            return form.fields(
                    "name", "extends", "shadow", "constraints", "budget", "period", "agent", "days", "chain", "assign");
        }
        ObjectNode draft =
                form.fields("agent").put("period", "P1D").put("days", 30).put("assign", form.has("agent"));
        boolean builtIn = stored.path("built_in").asBoolean();
        // A built-in policy cannot be changed, so editing one begins a policy that adds to it.
        return stored.isMissingNode() || builtIn
                ? draft.put("name", form.text("agent"))
                        .put("extends", stored.path("name").asText("recommended"))
                : draft.put("name", stored.path("name").asText())
                        .put("opened", stored.path("name").asText())
                        .put("extends", stored.path("extends").asText())
                        .put("shadow", stored.path("shadow").asBoolean())
                        .put(
                                "constraints",
                                stored.path("constraints")
                                        .valueStream()
                                        .map(JsonNode::toString)
                                        .collect(Collectors.joining(",\n ", "[", "]")));
    }

    static JsonNode connection(Form form, JsonNode stored) {
        if (form.pressed().equals("connect")) {
            return form.fields(
                    "opened", "name", "prefix", "agents", "methods", "tools", "admit", "pay", "header", "kept");
        }
        ObjectNode draft =
                Json.MAPPER.createObjectNode().put("pay", stored.path("pay").asBoolean());
        for (String field : List.of("name", "prefix", "agents", "methods", "tools", "admit")) {
            draft.put(field, text(stored.path(field)));
        }
        if (stored.isObject()) {
            // An empty list allows nothing and a blank field allows all, so what the form cannot show is carried along.
            ObjectNode kept = stored.<ObjectNode>deepCopy().retain(CARRIED);
            kept.properties()
                    .removeIf(field ->
                            field.getValue().isArray() && !field.getValue().isEmpty());
            draft.put("kept", kept.toString()).put("opened", text(stored.path("name")));
            draft.put("header", stored.path("header_names").isEmpty() ? null : text(stored.path("header_names")));
        }
        return draft;
    }

    static JsonNode rule(Form form, JsonNode stored) {
        if (form.pressed().endsWith("-rule") && form.has("script")) {
            return form.fields("opened", "name", "script", "connections", "shadow", "lenient");
        }
        return Json.MAPPER
                .createObjectNode()
                .put("name", text(stored.path("name")))
                .put("opened", text(stored.path("name")))
                .put("script", stored.path("script").asText(FIRST_RULE))
                .put("connections", text(stored.path("connections")))
                .put("shadow", stored.path("shadow").asBoolean())
                .put("lenient", stored.path("on_error").asText().equals("allow"));
    }

    private static String text(JsonNode value) {
        return value.isArray()
                ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining(", "))
                : value.asText("");
    }
}

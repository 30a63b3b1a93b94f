package dev.counterfoil.portal.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.portal.api.Call;
import dev.counterfoil.portal.api.Reply;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One MCP tool, which is one call of an HTTP API.
 *
 * @param path may name one argument in braces
 * @param query the arguments that go in the query, with their defaults; the rest make the body
 * @param body the argument that is the whole body, if one is
 * @param listed as {@code tools/list} gives it
 */
@RegisterForReflection
record Tool(
        String method,
        String path,
        Map<String, String> query,
        @Nullable String body,
        ObjectNode listed) {
    private static final Pattern PLACE = Pattern.compile("\\{(\\w+)}");

    String name() {
        return listed.path("name").asText();
    }

    /** Throws {@link InvalidInput} for an argument that is missing or unknown. The API judges their values. */
    Call call(JsonNode arguments) {
        JsonNode schema = listed.path("inputSchema");
        arguments.fieldNames().forEachRemaining(name -> {
            if (!schema.path("properties").has(name)) {
                throw new InvalidInput(name() + " has no such argument").in(Json.quotable(name));
            }
        });
        schema.path("required")
                .forEach(name -> Json.required(arguments.hasNonNull(name.asText()) ? name : null, name.asText()));

        ObjectNode rest = arguments.deepCopy();
        var call = new Call(
                method,
                PLACE.matcher(path)
                        .replaceAll(
                                place -> Call.escape(rest.remove(place.group(1)).asText())),
                null);
        for (var parameter : query.entrySet()) {
            JsonNode given = rest.remove(parameter.getKey());
            List<String> values = given == null || given.isNull()
                    ? List.of(parameter.getValue())
                    : (given.isArray() ? given.valueStream() : Stream.of(given))
                            .map(JsonNode::asText)
                            .toList();
            for (String value : values) {
                call = call.with(parameter.getKey(), value);
            }
        }
        return method.equals("GET") ? call : call.sending(body == null ? rest : rest.path(body));
    }

    /** The API's answer without its null fields. A null {@code value} stays, since it means "not measured". */
    static ObjectNode result(Reply reply) {
        ObjectNode result = Json.MAPPER.createObjectNode();
        String text = reply.ok()
                ? result.<ObjectNode>set("structuredContent", compact(reply.json()))
                        .path("structuredContent")
                        .toString()
                : reply.json().path("code").asText("failed") + ": " + reply.detail();
        result.putArray("content").addObject().put("type", "text").put("text", text);
        return result.put("isError", !reply.ok());
    }

    private static JsonNode compact(JsonNode node) {
        if (node.isObject()) {
            node.properties()
                    .removeIf(field ->
                            field.getValue().isNull() && !field.getKey().equals("value"));
        }
        node.forEach(Tool::compact);
        return node;
    }
}

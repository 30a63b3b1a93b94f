package dev.counterfoil.gate.inputs;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.inputs.Result;
import dev.counterfoil.core.inputs.RulesDocument;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Part;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The content of a {@code gate.inputs} record: the result's fields, and beside them all that is needed to come to it
 * again. The rules, if there were any, are the record's one part.
 */
@RegisterForReflection(
        targets = {Judgement.class, Result.class, RulesDocument.class},
        ignoreNested = false)
record Judgement(
        @JsonUnwrapped Result result, @Nullable UUID byToken, List<String> require, List<Map<String, String>> rows) {
    static final Entry.Kind KIND = new Entry.Kind("gate.inputs", 1);

    /** The result, under the id of its record. */
    public record InputsAnswer(UUID id, @JsonUnwrapped Result result) {}

    /** What a result was made from, as {@code counterfoil inputs} takes it. */
    public record InputsEvidence(Instant evaluatedAt, List<String> require, JsonNode rules, JsonNode rows) {}

    /** The answer that was given with a stored record. */
    static JsonNode answer(Envelope<ObjectNode> record) {
        ObjectNode answer = Json.MAPPER.createObjectNode().put("id", record.id().toString());
        answer.setAll(record.content());
        return answer.remove(List.of("by_token", "require", "rows"));
    }

    static InputsEvidence evidence(Envelope<ObjectNode> record, Map<String, Part> parts) {
        ObjectNode content = record.content();
        JsonNode rules = record.parts().isEmpty()
                ? NullNode.getInstance()
                : Json.read(
                        Objects.requireNonNull(
                                        parts.get(record.parts().get(0)),
                                        () -> "the rules of record " + record.id() + " are missing")
                                .body(),
                        JsonNode.class);
        return new InputsEvidence(
                Instant.parse(content.path("evaluated_at").asText()),
                content.path("require").valueStream().map(JsonNode::asText).toList(),
                rules,
                content.path("rows"));
    }
}

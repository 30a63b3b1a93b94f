package dev.counterfoil.core.policy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A policy as its operator wrote it.
 *
 * @param parent the policy that it adds to, or {@code none}; {@code recommended} unless named, so that storing a budget
 *     never switches the screening off
 */
public record PolicyDocument(
        List<JsonNode> constraints, @JsonProperty("extends") String parent, boolean shadow) {
    public static final String NO_PARENT = "none";
    public static final int MOST_CONSTRAINTS = 100;

    private static final int DEEPEST = 8;

    public PolicyDocument(
            @Nullable List<JsonNode> constraints, @JsonProperty("extends") @Nullable String parent, boolean shadow) {
        this.constraints = Json.required(constraints, "constraints");
        this.parent = parent == null ? BuiltInPolicies.RECOMMENDED : Names.parse("extends", parent);
        this.shadow = shadow;
        if (this.constraints.size() > MOST_CONSTRAINTS) {
            throw new InvalidInput("a policy has at most " + MOST_CONSTRAINTS).in("constraints");
        } else if (this.constraints.stream().anyMatch(constraint -> depth(constraint) > DEEPEST)) {
            throw new InvalidInput("a constraint is nested at most " + DEEPEST + " deep").in("constraints");
        }
    }

    private static int depth(JsonNode json) {
        return 1 + json.valueStream().mapToInt(PolicyDocument::depth).max().orElse(0);
    }

    /** Throws {@link InvalidInput}, naming the place, unless every constraint is understood in full. */
    public void validate() {
        for (int i = 0; i < constraints.size(); i++) {
            try {
                Rules.parse(constraints.get(i));
            } catch (InvalidInput invalid) {
                throw invalid.in("constraints[" + i + "]");
            }
        }
    }
}

package dev.counterfoil.core.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.Json;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an agent says beforehand that its action will be, so that the action can be held to it.
 *
 * @param inputs the version of each input that the decision rests on, by name
 * @param authority the grant under which it acts
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Claim(
        String intent,
        Map<String, String> inputs,
        Effect expectedStateDelta,
        String authority,
        Instant expiry,
        @Nullable ReversalPlan reversalPlan) {
    public Claim {
        Texts.required(intent, "intent");
        inputs = Texts.named(inputs, "inputs");
        Json.required(expectedStateDelta, "expected_state_delta");
        Texts.required(authority, "authority");
        Json.required(expiry, "expiry");
    }
}

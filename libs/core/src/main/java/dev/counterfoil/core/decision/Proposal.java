package dev.counterfoil.core.decision;

import dev.counterfoil.core.value.Json;
import java.util.Map;

/**
 * An action that is about to be taken, and how its proposer sees the world.
 *
 * @param inputs the present version of each input
 * @param facts what a reversal plan's preconditions are evaluated against
 */
public record Proposal(Effect action, Map<String, String> inputs, Map<String, String> facts) {
    public Proposal {
        Json.required(action, "action");
        inputs = Texts.named(inputs, "inputs");
        facts = Texts.named(facts, "facts");
    }
}

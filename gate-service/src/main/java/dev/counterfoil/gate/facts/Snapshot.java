package dev.counterfoil.gate.facts;

import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.recorder.Part;
import io.quarkus.runtime.annotations.RegisterForReflection;

/**
 * The six facts about a payee that are the same for every agent.
 *
 * @param part the same as JSON, written once for all the answers and records that use it
 */
public record Snapshot(PayeeState state, PayeeFlows flows, Part part) {
    @RegisterForReflection
    record Shared(
            Measurement<PayeeState.Code> code,
            Measurement<PayeeFlows.Forwarding> forwarding,
            Measurement<PayeeFlows.Swaps> swaps,
            Measurement<PayeeFlows.Funding> funding,
            Measurement<PayeeState.ClaimSelector> claimSelector,
            Measurement<PayeeState.Freeze> freeze) {}

    static Snapshot of(PayeeState state, PayeeFlows flows) {
        var shared = new Shared(
                state.code(),
                flows.forwarding(),
                flows.swaps(),
                flows.funding(),
                state.claimSelector(),
                state.freeze());
        return new Snapshot(state, flows, new Part(Json.write(shared)));
    }
}

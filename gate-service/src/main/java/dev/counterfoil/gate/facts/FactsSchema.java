package dev.counterfoil.gate.facts;

import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.history.Familiarity;
import dev.counterfoil.core.value.Measurement.Measured;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** The shape of {@link SevenFacts}, for the OpenAPI document. */
@Schema(name = "Facts", description = "Each is a measurement, or else {\"value\": null, \"not_measured\": \"why\"}")
public record FactsSchema(
        Measured<PayeeState.Code> code,
        Measured<PayeeFlows.Forwarding> forwarding,
        Measured<PayeeFlows.Swaps> swaps,
        Measured<PayeeFlows.Funding> funding,
        Measured<PayeeState.ClaimSelector> claimSelector,
        Measured<PayeeState.Freeze> freeze,
        Measured<Familiarity> familiarity) {}

package dev.counterfoil.core.decision;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Usd;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is committed before an action.
 *
 * @param riskBand as claimed; the entry has the higher of this and the floor
 * @param sourceRefs the version of each source that was consulted
 */
public record Decision(
        String actionId,
        Choice decision,
        RiskBand riskBand,
        List<String> evidenceClasses,
        Map<String, String> sourceRefs,
        @Nullable String noGoReason,
        @Nullable Usd amountUsd,
        @Nullable Boolean reversible,
        @Nullable Claim claim) {
    public Decision {
        Texts.required(actionId, "action_id");
        Json.required(decision, "decision");
        Json.required(riskBand, "risk_band");
        evidenceClasses = Texts.texts(evidenceClasses, "evidence_classes");
        sourceRefs = Texts.named(sourceRefs, "source_refs");
        Texts.optional(noGoReason, "no_go_reason");
        if (decision == Choice.NO_SEND && noGoReason == null) {
            throw new InvalidInput("a NO_SEND must say why").in("no_go_reason");
        }
    }

    public static Decision send(String actionId, RiskBand claimed) {
        return new Decision(actionId, Choice.SEND, claimed, List.of(), Map.of(), null, null, null, null);
    }

    public static Decision noSend(String actionId, RiskBand claimed, String why) {
        return new Decision(actionId, Choice.NO_SEND, claimed, List.of(), Map.of(), why, null, null, null);
    }

    public static Decision defer(String actionId, RiskBand claimed) {
        return new Decision(actionId, Choice.DEFER, claimed, List.of(), Map.of(), null, null, null, null);
    }

    public Decision restingOn(List<String> evidence, Map<String, String> sources) {
        return new Decision(actionId, decision, riskBand, evidence, sources, noGoReason, amountUsd, reversible, claim);
    }

    public Decision risking(@Nullable Usd amount, @Nullable Boolean canBeUndone) {
        return new Decision(
                actionId, decision, riskBand, evidenceClasses, sourceRefs, noGoReason, amount, canBeUndone, claim);
    }

    public Decision claiming(Claim what) {
        return new Decision(
                actionId, decision, riskBand, evidenceClasses, sourceRefs, noGoReason, amountUsd, reversible, what);
    }

    /** Dollars that the claim would move count too, so that leaving out {@code amount_usd} lowers nothing. */
    public RiskBand floor() {
        return Collections.max(List.of(
                RiskBand.floor(amountUsd, reversible),
                RiskBand.floor(claim == null ? null : claim.expectedStateDelta().dollars(), null)));
    }

    public RiskBand band() {
        return Collections.max(List.of(riskBand, floor()));
    }

    /** The fields of its entry. What the floor came from is kept, so that a reader can work it out again. */
    public ObjectNode fields() {
        ObjectNode fields = Json.MAPPER.valueToTree(this);
        Stream.of("amount_usd", "reversible", "claim")
                .filter(added -> fields.path(added).isNull())
                .forEach(fields::remove);
        return fields.put("type", Link.DECISION)
                .put("risk_band", band().toString())
                .put("risk_band_claimed", riskBand.toString())
                .put("risk_band_floor", floor().toString());
    }

    /** Reads an entry's fields back, or throws {@link InvalidInput} if they are not a decision's. */
    public static Decision of(ObjectNode entry) {
        ObjectNode own = entry.deepCopy()
                .retain(
                        "action_id",
                        "decision",
                        "evidence_classes",
                        "source_refs",
                        "no_go_reason",
                        "amount_usd",
                        "reversible",
                        "claim");
        return Json.read(own.set("risk_band", entry.path("risk_band_claimed")), Decision.class);
    }
}

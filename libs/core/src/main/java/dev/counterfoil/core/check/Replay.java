package dev.counterfoil.core.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.policy.Policy;
import dev.counterfoil.core.policy.PolicyVersion;
import dev.counterfoil.core.policy.Reason;
import dev.counterfoil.core.policy.Situation;
import dev.counterfoil.core.policy.Verdict;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Times;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** Decides a recorded check again, from nothing but its record and the two parts that it cites. */
public final class Replay {
    private Replay() {}

    /** Gives the verdict, or throws {@link Unproven} if it is not the recorded one. */
    public static Verdict of(Envelope<Check> record, List<byte[]> parts) {
        Check check = record.content();
        List<Reason> recorded = Objects.requireNonNullElse(check.reasons(), List.of());
        var policy = new Policy(List.of(Json.read(parts.get(1), PolicyVersion[].class)));
        List<Used> used = Objects.requireNonNullElse(check.used(), List.of());
        if (used.size() != policy.windows().size()) {
            throw new Unproven("the record does not say what had been spent under each of its policy's limits");
        }
        Verdict verdict = policy.judge(
                situation(record, Json.read(parts.get(0), JsonNode.class), recorded),
                window -> used.get(policy.windows().indexOf(window)).usage());
        if (verdict.decision() != check.decision()
                || !outline(verdict.reasons()).equals(outline(recorded))) {
            throw new Unproven("the record says %s for %s, but its policy and facts give %s for %s"
                    .formatted(check.decision(), outline(recorded), verdict.decision(), outline(verdict.reasons())));
        }
        return verdict;
    }

    private static Situation situation(Envelope<Check> record, JsonNode facts, List<Reason> recorded) {
        Check check = record.content();
        Instant now = RecordIds.time(record.id());
        var state = new PayeeState(
                read(facts.path("code"), PayeeState.Code.class),
                read(facts.path("claim_selector"), PayeeState.ClaimSelector.class),
                read(facts.path("freeze"), PayeeState.Freeze.class));
        var flows = new PayeeFlows(
                read(facts.path("forwarding"), PayeeFlows.Forwarding.class),
                read(facts.path("swaps"), PayeeFlows.Swaps.class),
                read(facts.path("funding"), PayeeFlows.Funding.class));
        String unread = check.pattern().notMeasured();
        return new Situation(
                new Account(check.payee(), check.chain()),
                check.amountUsd(),
                now,
                new Situation.Facts(state, flows, check.seen().familiarity()),
                unread != null
                        ? new Measurement.NotMeasured<>(unread)
                        : check.pattern()
                                .score()
                                .measured(
                                        now,
                                        Objects.requireNonNullElse(check.seen().block(), 0L)),
                check.seen().index(),
                // A pause is the operator's word, and its reason is all that is recorded of it.
                recorded.contains(Policy.PAUSED));
    }

    private static <T> Measurement<T> read(JsonNode fact, Class<T> type) {
        return fact.has("not_measured")
                ? new Measurement.NotMeasured<>(fact.path("not_measured").asText())
                : new Measurement.Measured<>(
                        Json.read(fact.path("value"), type),
                        fact.path("method").asText(),
                        Times.parse(fact.path("measured_at").asText()),
                        fact.path("block").asLong(),
                        fact.path("definition").asText());
    }

    /** All but the wording, which another version may have put differently. */
    private static List<String> outline(List<Reason> reasons) {
        return reasons.stream()
                .map(reason -> reason.code() + " (" + reason.level() + ")")
                .toList();
    }
}

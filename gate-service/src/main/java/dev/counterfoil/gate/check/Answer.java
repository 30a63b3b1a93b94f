package dev.counterfoil.gate.check;

import dev.counterfoil.core.check.Check;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Reason;
import dev.counterfoil.core.policy.Situation;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.gate.facts.FactsSchema;
import dev.counterfoil.gate.facts.SevenFacts;
import dev.counterfoil.gate.policy.Compiled;
import dev.counterfoil.recorder.Part;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The Gate's answer. It is made from its record alone, so reading it back later gives the same bytes. */
public record Answer(
        UUID id,

        @Schema(description = "The worst level among the reasons; at most `log` under a shadow policy")
        Level decision,

        @Schema(description = "The decision if the policy were not in shadow")
        Level wouldBe,

        List<Reason> reasons,
        Instant checkedAt,
        String agent,
        long chain,
        Address payee,
        Usd amountUsd,
        boolean dryRun,

        @Schema(implementation = FactsSchema.class) SevenFacts facts,

        @Schema(description = "How the payment stands to the agent's own earlier ones")
        Pattern pattern,

        Compiled.Applied policy,
        @Nullable Held hold,
        Situation.Index index) {
    /** The hold that a check made. It has the check's id. */
    public record Held(
            UUID id,
            Usd amountUsd,
            Instant expiresAt,

            @Schema(description = "The signer may sign for it, so it cannot be released")
            boolean binding,

            @Nullable UUID replaces) {}

    static Answer of(UUID id, Check check, Part facts, Compiled.Applied policy) {
        Instant heldUntil = check.heldUntil();
        return new Answer(
                id,
                check.decision(),
                Objects.requireNonNullElse(check.wouldBe(), check.decision()),
                Objects.requireNonNullElse(check.reasons(), List.of()),
                RecordIds.time(id),
                check.agent(),
                check.chain(),
                check.payee(),
                check.amountUsd(),
                check.dryRun() != null,
                new SevenFacts(facts, check.seen().familiarity()),
                Pattern.of(check.pattern().score(), check.seen().incomplete() == null),
                policy,
                heldUntil == null
                        ? null
                        : new Held(id, check.amountUsd(), heldUntil, check.binding() != null, check.replaces()),
                check.seen().index());
    }
}

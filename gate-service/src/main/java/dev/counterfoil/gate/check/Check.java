package dev.counterfoil.gate.check;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Reason;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.recorder.Entry;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The content of a check's record. With its two parts, the payee's facts and then the policy, it gives the whole answer.
 *
 * @param agent an enrolled name or a token id
 * @param wouldBe only if it is not the decision
 * @param reasons only if there is one
 * @param heldUntil when its hold expires, if it made one
 * @param replaces the hold that its own took the place of
 */
@RegisterForReflection
@JsonInclude(JsonInclude.Include.NON_NULL)
record Check(
        String agent,
        long chain,
        Address payee,
        Usd amountUsd,
        @Nullable Boolean dryRun,
        @Nullable Bytes32 nonce,
        @Nullable String connection,
        Level decision,
        @Nullable Level wouldBe,
        @Nullable List<Reason> reasons,
        Seen seen,
        Pattern.Kept pattern,
        @Nullable Instant heldUntil,
        @Nullable UUID replaces) {
    static final Entry.Kind KIND = new Entry.Kind("gate.check", 1);
}

package dev.counterfoil.core.check;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Reason;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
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
 * @param used what stood in each of the policy's windows, if it has any
 * @param heldUntil when its hold expires, if it made one
 * @param binding only if its hold is one that the signer may sign for
 * @param replaces the hold that its own took the place of
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Check(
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
        Scored pattern,
        @Nullable List<Used> used,
        @Nullable Instant heldUntil,
        @Nullable Boolean binding,
        @Nullable UUID replaces) {
    public static final String KIND = "gate.check";
}

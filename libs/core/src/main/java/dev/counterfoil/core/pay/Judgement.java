package dev.counterfoil.core.pay;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Reason;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the Gate last said of a payment.
 *
 * @param check the id of its answer; null if it would not take the question
 * @param reasons those that warn or block
 * @param heldUntil set only if it holds the amount until then, beyond anyone's power to release
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Judgement(
        @Nullable UUID check,
        Level decision,
        List<Reason> reasons,
        @Nullable Instant heldUntil) {

    public String explanation() {
        return reasons.stream().map(Reason::detail).collect(Collectors.joining("; "));
    }
}

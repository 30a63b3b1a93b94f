package dev.counterfoil.core.canary;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Untrusted;
import org.jspecify.annotations.Nullable;

/**
 * One thing that was seen of a canary.
 *
 * @param detail a sentence of our own
 * @param reported what the operator's own channel said, which a stranger may have written
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Observation(
        Trigger trigger,
        String detail,
        @Nullable Long block,
        @Nullable Bytes32 txHash,
        @Nullable Untrusted reported) {
    public static Observation offChain(Trigger trigger, String detail, @Nullable Untrusted reported) {
        return new Observation(trigger, detail, null, null, reported);
    }
}

package dev.counterfoil.proxy.calls;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.Bytes32;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How a forwarded call ended.
 *
 * @param status the upstream's; null if it gave none
 * @param requestSha256 of a request body that was streamed to its end
 * @param responseSha256 of the body as the agent got it
 * @param payment the signer's id for what was paid or refused
 */
@RegisterForReflection(ignoreNested = false)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Ending(
        UUID call,
        How end,
        @Nullable Integer status,
        long millis,
        long responseBytes,
        @Nullable Bytes32 requestSha256,
        @Nullable Bytes32 responseSha256,
        @Nullable UUID payment) {
    public enum How {
        COMPLETE,
        UPSTREAM_FAILED,
        /** The upstream wanted payment, and the signer gave none. */
        NOT_PAID,
        AGENT_LEFT
    }

    /** The content of a record of outcomes. */
    record Batch(List<Ending> outcomes) {}
}

package dev.counterfoil.proxy.calls;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.proxy.RuleContext;
import dev.counterfoil.core.proxy.Target;
import dev.counterfoil.core.proxy.Terms;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.proxy.rules.Finding;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The record of a call and of what was decided, made before anything is forwarded.
 *
 * @param path null if it could not be read, or if it held a key or a decoy
 * @param bodySha256 null if there was no body, or if it was streamed; its outcome then has the digest
 * @param refusal the problem's code; null if the call was let through
 * @param admitted the hash of the decision that it used up
 */
@RegisterForReflection
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Call(
        String agent,
        @Nullable String connection,
        @Nullable Integer connectionVersion,
        String method,
        @Nullable String origin,
        @Nullable String path,
        @Nullable Bytes32 querySha256,
        @Nullable Bytes32 bodySha256,
        @Nullable String mcpMethod,
        @Nullable String tool,
        Decision decision,
        @Nullable String refusal,
        @Nullable String reason,
        @Nullable List<Finding> rules,
        @Nullable String admitted) {
    @RegisterForReflection
    public enum Decision {
        ALLOW,
        DENY
    }

    /** As far as it was kept. */
    public RuleContext context() {
        String name = Objects.requireNonNull(connection);
        Target target = Target.parse(origin + path + (querySha256 == null ? "" : "?unknown"));
        RuleContext context = RuleContext.of(method, target, agent, name);
        return tool == null
                ? context
                : context.calling(tool.substring(Terms.namespaced(name, "").length()), context.arguments());
    }
}

package dev.counterfoil.proxy.rules;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** One version of a rule, ready to run. */
public record Rule(String name, int version, Source source) {
    private static final int LONGEST_SCRIPT = 64 * 1024;

    /** What a rule's failure means. */
    public enum OnError {
        DENY,
        ALLOW
    }

    /** A rule as its operator writes it. */
    @RegisterForReflection(targets = {Source.class, OnError.class})
    public record Source(
            @Schema(required = true, description = "JavaScript with a `function rule(ctx)`")
            String script,

            @Schema(description = "The connections that it applies to; all unless given") @Nullable
            List<String> connections,

            @Schema(description = "`deny` unless given") OnError onError,

            @Schema(description = "Record what it says, and deny nothing")
            boolean shadow) {
        public Source {
            if (Json.required(script, "script").length() > LONGEST_SCRIPT) {
                throw new InvalidInput("a script is at most " + LONGEST_SCRIPT + " characters").in("script");
            } else if (connections != null && connections.isEmpty()) {
                throw new InvalidInput("name at least one, or leave this out for all").in("connections");
            }
            connections = connections == null
                    ? null
                    : connections.stream()
                            .map(name -> Names.parse("connections", name))
                            .toList();
            onError = Objects.requireNonNullElse(onError, OnError.DENY);
        }
    }

    public boolean appliesTo(String connection) {
        return source.connections == null || source.connections.contains(connection);
    }

    /** A tool call is a request too, so what such a rule says of requests must not be escaped by dressing one as a call. */
    boolean tellsKindsApart() {
        return source.script.contains("kind");
    }
}

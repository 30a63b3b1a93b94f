package dev.counterfoil.core.inputs;

import dev.counterfoil.core.value.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Input rules as an operator writes them.
 *
 * @param name set by the server, as is the version; they are read so that what it shows can be stored or used again
 * @param keys an Ed25519 public key by the name of its source
 */
public record RulesDocument(
        @Nullable String name, @Nullable Integer version, List<SignalRule> signals, Map<String, String> keys) {
    /**
     * The rules of one signal.
     *
     * @param required true unless it says otherwise
     * @param sources the only ones that count; null permits any
     */
    public record SignalRule(
            String signal,
            Boolean required,
            String maxAgeSeconds,
            String tolerancePct,
            Integer quorum,
            @Nullable List<String> sources) {
        public SignalRule {
            Json.required(signal, "signal");
            required = Objects.requireNonNullElse(required, true);
            Json.required(maxAgeSeconds, Limit.MAX_AGE.column);
            Json.required(tolerancePct, Limit.TOLERANCE.column);
            Json.required(quorum, Limit.QUORUM.column);
        }
    }

    public RulesDocument {
        Json.required(signals, "signals");
        keys = Objects.requireNonNullElse(keys, Map.of());
    }

    public RulesDocument storedAs(String newName, int newVersion) {
        return new RulesDocument(newName, newVersion, signals, keys);
    }
}

package dev.counterfoil.canary.fires;

import dev.counterfoil.core.canary.Observation;
import dev.counterfoil.core.canary.Trigger;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What was newly seen of one canary at one time. Noise has the same shape.
 *
 * @param chainId null if it was not seen on a chain
 * @param more how many further observations are left out
 */
@RegisterForReflection(targets = {Fire.class, Observation.class, Trigger.class})
public record Fire(
        UUID id,
        UUID canary,
        Instant at,
        boolean test,
        @Nullable Long chainId,
        List<Observation> observed,
        int more,
        @Nullable String pausedAgent,
        String definition) {
    public static final String DEFINITION = "counterfoil.canary.v1";
    static final int OBSERVATIONS_KEPT = 20;

    /** What a canary's records are filed under. No agent key can read such a record. */
    public static String subject(UUID canary) {
        return "canary:" + canary;
    }
}

package dev.counterfoil.status.figures;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One published value and the statement that gave it.
 *
 * @param chain null only while no chain is known
 * @param value a whole number, or text as psql prints it
 * @param measuredAt when the statement ran; null if it has not yet
 * @param observedAt when the chain was seen to be so, for a figure that rests on one observation
 */
@RegisterForReflection
public record Figure(
        String id,
        @Nullable Long chain,
        Section section,
        String label,

        @Schema(anyOf = {Long.class, String.class}) @Nullable
        Object value,

        @Nullable String notMeasured,
        @Nullable Instant measuredAt,
        @Nullable Instant observedAt,
        String sql) {}

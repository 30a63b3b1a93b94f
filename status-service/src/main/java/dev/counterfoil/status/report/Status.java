package dev.counterfoil.status.report;

import dev.counterfoil.status.figures.Figure;
import dev.counterfoil.status.snapshot.Reading;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that is published. A list is null until it has been read once, and its source says why. */
@RegisterForReflection(ignoreNested = false)
public record Status(
        Instant answeredAt,
        Health health,
        List<Figure> figures,
        @Nullable List<WorkerStatus> workers,
        @Nullable List<ChangedVerdict> changedVerdicts,
        List<Unknown> unknowns,
        Sources sources) {

    public record Sources(Source workers, Source changedVerdicts) {}

    /** The statement behind a list, and when it ran. */
    public record Source(
            String sql,
            @Nullable Instant measuredAt,
            @Nullable String notMeasured) {
        static Source of(String sql, Reading<?> reading) {
            return new Source(sql, reading.at(), reading.at() == null ? reading.whyNone() : null);
        }
    }
}

package dev.counterfoil.status.report;

import dev.counterfoil.platform.database.Sql;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.mutiny.sqlclient.Row;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A worker, by its own record. One that is expected and has never started has only a name and a label.
 *
 * @param chain null if it serves every chain
 * @param dueBy when it becomes overdue, unless a run succeeds first
 */
@RegisterForReflection
public record WorkerStatus(
        String name,
        @Nullable Long chain,
        String label,
        @Nullable String schedule,
        State state,
        boolean overdue,
        @Nullable Instant lastRunAt,
        @Nullable String result,
        @Nullable Instant lastSuccessAt,
        @Nullable Long overdueAfterSeconds,
        @Nullable Instant dueBy) {

    /** The first of these that applies. */
    public enum State {
        NEVER_RUN,
        FAILING,
        OVERDUE,
        OK
    }

    /** From a row of {@code workers.sql}, judged at the time of reading: an old reading makes nobody overdue. */
    static WorkerStatus of(Row row) {
        Instant dueBy = Sql.nullable(row, "due_by", Sql::time);
        boolean overdue = dueBy == null || dueBy.isBefore(Instant.now());
        return new WorkerStatus(
                row.getString("name"),
                row.getLong("chain"),
                row.getString("label"),
                row.getString("schedule"),
                state(row.getBoolean("succeeded"), overdue),
                overdue,
                Sql.nullable(row, "ran_at", Sql::time),
                row.getString("result"),
                Sql.nullable(row, "succeeded_at", Sql::time),
                row.getLong("overdue_after_seconds"),
                dueBy);
    }

    /** Whether it had stopped even trying by then. */
    boolean isSilent(Instant at) {
        return lastRunAt == null || lastRunAt.plus(allowance()).isBefore(at);
    }

    Duration allowance() {
        return Duration.ofSeconds(overdueAfterSeconds == null ? 0 : overdueAfterSeconds);
    }

    private static State state(@Nullable Boolean succeeded, boolean overdue) {
        if (succeeded == null) {
            return State.NEVER_RUN;
        } else if (!succeeded) {
            return State.FAILING;
        }
        return overdue ? State.OVERDUE : State.OK;
    }
}

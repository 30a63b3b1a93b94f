package dev.counterfoil.recorder;

import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.List;

/** A caller's own work on the recorder's transaction, done for a whole batch at once. */
public interface Step<I, R> {
    /**
     * Locks, reads and decides, leaving its writes to the result. Locks are taken in sorted order. If it fails, the
     * whole batch fails, so one item's refusal belongs in its outcome.
     */
    Uni<Result<R>> run(SqlClient transaction, List<I> items);

    /**
     * What a step decided.
     *
     * @param outcomes one per item, in order
     * @param writes made in one statement with the records, so none sees another, and not at all if there is no record
     */
    record Result<R>(List<Outcome<R>> outcomes, List<Sql> writes) {}
}

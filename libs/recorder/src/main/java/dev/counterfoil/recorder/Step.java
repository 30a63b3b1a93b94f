package dev.counterfoil.recorder;

import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.List;

/** A caller's own work on the recorder's transaction, done for a whole batch at once. */
public interface Step<I, R> {
    /**
     * Gives one outcome per item, in order. What it writes commits with their records or not at all. Locks are taken in
     * sorted order. If it fails, the whole batch fails, so one item's refusal belongs in its outcome.
     */
    Uni<List<Outcome<R>>> run(SqlClient transaction, List<I> items);
}

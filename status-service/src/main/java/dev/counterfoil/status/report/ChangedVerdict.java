package dev.counterfoil.status.report;

import dev.counterfoil.platform.database.Sql;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.mutiny.sqlclient.Row;
import java.time.Instant;

/**
 * A claim whose verdict is no longer that of its first check.
 *
 * @param history the path at which all its verdicts can be read
 */
@RegisterForReflection
public record ChangedVerdict(
        long chain,
        String agent,
        String client,
        String index,
        String firstOutcome,
        String outcome,
        Instant confirmedAt,
        String history) {

    /** From a row of {@code changed-verdicts.sql}. */
    static ChangedVerdict of(Row row) {
        long chain = row.getLong("chain");
        return new ChangedVerdict(
                chain,
                row.getValue("agent").toString(),
                row.getString("client"),
                row.getValue("feedback_index").toString(),
                row.getString("first_outcome"),
                row.getString("outcome"),
                Sql.time(row, "confirmed_at"),
                "/api/index/feedback/" + row.getLong("block") + "/" + row.getInteger("log_index") + "?chain=" + chain);
    }
}

package dev.counterfoil.ledger.decisions;

import dev.counterfoil.core.value.Names;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Entry;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Whose chain of decisions it is.
 *
 * @param agentId zero for the operator's own chain
 * @param name null for the operator's own chain
 */
record Author(long operatorId, long agentId, @Nullable String name) {
    /** An agent key is always its own agent. An operator names one of its agents, or means itself. */
    static Uni<Author> of(SqlClient client, Caller caller, @Nullable String named) {
        long operator = Objects.requireNonNull(caller.operatorId());
        if (named == null && caller.agentId() == null) {
            return Uni.createFrom().item(new Author(operator, 0, null));
        }
        return Sql.of("""
                        select id, name from gate.agent
                        where operator_id = $1 and ($2::bigint is null or id = $2) and ($3::text is null or name = $3)""")
                .with(operator, caller.agentId(), named == null ? null : Names.parse("agent", named))
                .first(client, row -> new Author(operator, row.getLong("id"), row.getString("name")))
                .map(found -> found.orElseThrow(
                        () -> Code.NOT_FOUND.because("agent: you have no enrolled agent of that name")));
    }

    /** Holds its chain until the transaction ends, so that entries are made one at a time. */
    Uni<?> lock(SqlClient transaction) {
        return Sql.of("select pg_advisory_xact_lock(hashtextextended($1, 0))")
                .with("counterfoil.decisions." + operatorId + "." + agentId)
                .run(transaction);
    }

    /** An agent key reads the records that have its id for their subject. */
    Entry.Filing filing() {
        return new Entry.Filing(operatorId, Long.toString(agentId), null);
    }
}

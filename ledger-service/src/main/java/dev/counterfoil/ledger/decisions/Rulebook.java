package dev.counterfoil.ledger.decisions;

import dev.counterfoil.core.decision.AdmissionRules;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;

/** Operators' settings for admission. Each change is a new version. */
final class Rulebook {
    private Rulebook() {}

    static Uni<AdmissionRules> of(SqlClient client, long operatorId) {
        return Sql.of("select document from decision.rules where operator_id = $1 order by version desc limit 1")
                .with(operatorId)
                .first(client, row -> Json.read(Sql.bytes(row, "document"), AdmissionRules.class))
                .map(found -> found.orElse(AdmissionRules.NONE));
    }

    /** Gives the new version's number. The operator's own chain must be locked. */
    static Uni<Integer> put(SqlClient transaction, long operatorId, AdmissionRules rules) {
        return Sql.of("""
                        insert into decision.rules
                        select $1, coalesce(max(version), 0) + 1, $2 from decision.rules where operator_id = $1
                        returning version""").with(operatorId, Json.write(rules)).one(transaction, row -> row.getInteger(0));
    }
}

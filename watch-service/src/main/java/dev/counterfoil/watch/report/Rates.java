package dev.counterfoil.watch.report;

import dev.counterfoil.platform.database.Sql;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * The standing scores of the agents that are scored now.
 *
 * @param payments the unscored among them
 * @param notable not counting the major ones
 * @param agentYears from each agent's first payment until now
 * @param notablePerAgentYear counting the major ones, as they reach that line too; null without any agent-year
 */
@RegisterForReflection
public record Rates(
        long agents,
        long payments,
        long unscored,
        long notable,
        long major,
        long openIncidents,
        BigDecimal agentYears,
        @Nullable BigDecimal notablePerAgentYear,
        @Nullable BigDecimal majorPerAgentYear) {
    private static final BigDecimal YEAR = BigDecimal.valueOf(31_557_600);

    private static final String SUMS = """
            select count(*) agents, coalesce(sum(payments), 0) payments, coalesce(sum(unscored), 0) unscored,
                   coalesce(sum(notable), 0) notable, coalesce(sum(major), 0) major, coalesce(sum(open_incidents), 0) open,
                   coalesce(sum(greatest(0, extract(epoch from fresh_at - first_payment_at)::bigint)), 0) seconds
            from watch.agent join watch.cursor using (chain_id) where chain_id = $1 and scored and\s""";

    /** Over an operator's agents or, with null, over the public ones. */
    static Uni<Rates> of(SqlClient client, long chainId, @Nullable Long operatorId) {
        return Sql.of(SUMS + whose(operatorId)).with(chainId, operatorId).one(client, Rates::of);
    }

    /** A condition on the operator in $2, in a form that an index serves. */
    static String whose(@Nullable Long operatorId) {
        return operatorId == null ? "operator_id is null and $2::bigint is null" : "operator_id = $2";
    }

    private static Rates of(Row row) {
        long seconds = row.getLong("seconds");
        long notable = row.getLong("notable");
        long major = row.getLong("major");
        return new Rates(
                row.getLong("agents"),
                row.getLong("payments"),
                row.getLong("unscored"),
                notable,
                major,
                row.getLong("open"),
                BigDecimal.valueOf(seconds).divide(YEAR, 3, RoundingMode.HALF_EVEN),
                perYear(notable + major, seconds),
                perYear(major, seconds));
    }

    private static @Nullable BigDecimal perYear(long lines, long seconds) {
        return seconds == 0
                ? null
                : BigDecimal.valueOf(lines)
                        .multiply(YEAR)
                        .divide(BigDecimal.valueOf(seconds), 3, RoundingMode.HALF_EVEN);
    }
}

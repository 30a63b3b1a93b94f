package dev.counterfoil.watch.standing;

import dev.counterfoil.index.Topics;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.Collection;
import java.util.List;

/** The way to change {@code watch.agent}, which other services follow by its serial. */
public final class Standings {
    /** A plan kept from when the tables were empty would go on to scan them whole. */
    private static final String LOCK = """
            select set_config('plan_cache_mode', 'force_custom_plan', true),
                   pg_advisory_xact_lock(hashtextextended('counterfoil.watch.agent', 0))""";

    /** Anyone can enrol any wallet, so one that was removed lends no payment. A registration's wallets signed for it. */
    private static final String REFRESH = """
            update watch.agent a set serial = default,
                first_payment_at = (select time from watch.standing_score where subject = a.subject order by position limit 1),
                (last_payment_at, last_level, last_in_dollars) = (
                    select time, level, usd is not null from watch.standing_score
                    where subject = a.subject
                      and (a.operator_id is null or a.present_wallets is null or wallet = any(a.present_wallets))
                    order by position desc limit 1),
                last_line_at = (select time from watch.line where subject = a.subject order by position desc limit 1),
                (open_incidents, last_incident_at) = (
                    select count(*) filter (where state = 'open'), max(time)
                    from watch.incident_state where subject = a.subject and state <> 'withdrawn')
            where subject = any($1)""";

    private Standings() {}

    /** Makes the writes in turn under one lock, so that serials grow in the order of commits, and announces them. */
    public static Uni<Void> change(SqlClient transaction, long chainId, List<Sql> writes) {
        Uni<Integer> changed = lock(transaction).replaceWith(0);
        for (Sql write : writes) {
            changed = changed.chain(before -> write.run(transaction).map(rows -> before + rows));
        }
        return changed.chain(rows ->
                rows == 0 ? Uni.createFrom().voidItem() : Notifications.send(transaction, Topics.SCORED, chainId));
    }

    /** For reading what a change will rest on. It is held until the transaction ends. */
    public static Uni<?> lock(SqlClient transaction) {
        return Sql.of(LOCK).run(transaction);
    }

    /** The write that derives these agents' newest payment, line and incident again. */
    public static Sql refresh(Collection<String> subjects) {
        return Sql.of(REFRESH).with(subjects);
    }
}

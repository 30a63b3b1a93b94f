package dev.counterfoil.gate.facts;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.platform.database.LiveCache;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The look-alikes that each operator has vouched for. */
@Singleton
public class Clearances {
    /** Notified with the operator's id. */
    static final String CHANGED = "clearance";

    private final LiveCache<Long, Set<Address>> cleared;

    Clearances(Pool pool, Notifications notifications) {
        cleared = new LiveCache<>(notifications, 10_000, operator -> Sql.of("""
                        select payee from (
                            select distinct on (payee) payee, cleared from gate.clearance
                            where operator_id = $1 order by payee, id desc) newest
                        where cleared""")
                .with(operator)
                .list(pool, row -> Sql.address(row, "payee"))
                .map(Set::copyOf));
        notifications.on(CHANGED, operator -> cleared.drop(Long.valueOf(operator)));
    }

    public Uni<Set<Address>> of(@Nullable Long operator) {
        return operator == null ? Uni.createFrom().item(Set.of()) : cleared.get(operator);
    }
}

package dev.counterfoil.proxy.judge;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.access.Secret;
import dev.counterfoil.platform.access.Access;
import dev.counterfoil.platform.database.LiveCache;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.util.Objects;

/** Who holds an agent key. */
@Singleton
public class Agents {
    private final Pool pool;
    private final Access access;
    private final LiveCache<Long, Agent> agents;

    public record Agent(long id, long operator, String name, boolean paused) {}

    Agents(Pool pool, Access access, Notifications notifications) {
        this.pool = pool;
        this.access = access;
        this.agents = new LiveCache<>(notifications, 200_000, this::load);
        notifications.on(Access.AGENT_CHANGED, id -> agents.drop(Long.valueOf(id)));
    }

    Uni<Agent> holding(String key) {
        return access.holder(new Secret(key))
                .chain(caller -> agents.get(
                        Objects.requireNonNull(caller.require(Role.AGENT).agentId())));
    }

    private Uni<Agent> load(Long id) {
        return Sql.of("select operator_id, name, paused from gate.agent where id = $1")
                .with(id)
                .one(pool, row -> new Agent(id, row.getLong(0), row.getString(1), row.getBoolean(2)));
    }
}

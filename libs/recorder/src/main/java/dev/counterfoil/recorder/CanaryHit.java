package dev.counterfoil.recorder;

import dev.counterfoil.core.canary.Trigger;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.UUID;

/**
 * A touch of a canary that some other service saw, on its way to becoming a fire.
 *
 * @param key the same for a repeat of one request
 * @param detail a sentence of our own
 */
public record CanaryHit(UUID plant, String key, Trigger trigger, String detail) {
    /** Notified with an operator's id when it plants or retires a canary. */
    public static final String PLANTS_CHANGED = "plants";

    public static final String REPORTED = "hit";

    /** Once this completes, the hit is durable. */
    public Uni<Void> report(SqlClient client) {
        return Sql.of("""
                        with hit as (insert into request.canary_hit (plant_id, key, trigger, detail) values ($1, $2, $3, $4))
                        select pg_notify('counterfoil', $5)""")
                .with(plant, key, trigger, detail, REPORTED + ":")
                .run(client)
                .replaceWithVoid();
    }
}

package dev.counterfoil.canary.fires;

import dev.counterfoil.core.canary.Observation;
import dev.counterfoil.core.canary.Sighting;
import dev.counterfoil.core.canary.Trigger;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Jobs;
import dev.counterfoil.platform.worker.Task;
import dev.counterfoil.recorder.CanaryHit;
import dev.counterfoil.recorder.Step;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes fires of the hits that other services report. */
@Singleton
public class Hits implements Task {
    public static final String NAME = "canary.hits";
    private static final int AT_ONCE = 1000;

    private final Pool pool;
    private final Fires fires;

    Hits(Pool pool, Fires fires, Notifications notifications, Jobs jobs) {
        this.pool = pool;
        this.fires = fires;
        notifications.on(CanaryHit.REPORTED, any -> jobs.wake(NAME));
    }

    @Override
    public Duty duty() {
        return new Duty(Fires.WRITER, NAME, 0, "Taking the Gate's canary hits", "every second", Duration.ofMinutes(1));
    }

    @Override
    public Duration rest() {
        return Duration.ofSeconds(1);
    }

    @Override
    public Step step(@Nullable Instant demanded) {
        int waiting = Session.await(
                Sql.of("select from request.canary_hit limit $1").with(AT_ONCE).run(pool));
        if (waiting > 0) {
            Session.await(fires.append(Hits::take));
        }
        return new Step("Whatever was waiting has been taken.", waiting == AT_ONCE);
    }

    private static Uni<List<Touch>> take(SqlClient transaction) {
        return Sql.of("""
                        delete from request.canary_hit
                        where id = any(array(select id from request.canary_hit order by id limit $1)) returning *""").with(AT_ONCE).list(transaction, row -> row).map(rows -> rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.getUUID("plant_id"), Collectors.mapping(Hits::sighting, Collectors.toList())))
                .entrySet()
                .stream()
                .map(plant -> new Touch(plant.getKey(), Touch.OFF_CHAIN, plant.getValue()))
                .toList());
    }

    private static Sighting sighting(Row row) {
        Trigger trigger = Trigger.valueOf(row.getString("trigger").toUpperCase(Locale.ROOT));
        return new Sighting(row.getString("key"), Observation.offChain(trigger, row.getString("detail"), null));
    }
}

package dev.counterfoil.indexer;

import dev.counterfoil.outbound.OutboundConfig;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.worker.Worker;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;

/** Tells the status page which addresses are contacted. It repeats itself, since the database may be down at the start. */
@Startup
@Singleton
class PublishedReach {
    private static final String WRITE = """
            insert into worker.setting as s (name, value) values ('outbound_reach', $1)
            on conflict (name) do update set value = excluded.value where s.value <> excluded.value""";

    private final Worker writer;

    PublishedReach(Vertx vertx, Pool pool, OutboundConfig outbound) {
        writer = new Worker(vertx, "Publishing the outbound reach", Duration.ofMinutes(1), () -> Sql.of(WRITE)
                .with(outbound.reach())
                .run(pool));
        writer.wake();
    }

    void stop(@Observes ShutdownEvent event) {
        writer.close();
    }
}

package dev.counterfoil.signer.settling;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.worker.Worker;
import dev.counterfoil.signer.book.Book;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Runs a {@link Lookout} for each chain, and closes the payments that ran out of time unsigned. */
@Singleton
class Rounds {
    private static final Duration QUICKEST = Duration.ofSeconds(1);
    private static final Duration LAPSES = Duration.ofSeconds(5);

    private final List<Worker> workers = new ArrayList<>();

    void start(@Observes StartupEvent event, Vertx vertx, Pool pool, Book book, Chains chains) {
        for (Chain chain : chains.all()) {
            var lookout = new Lookout(pool, book, chain);
            workers.add(new Worker(
                    vertx,
                    "Settling payments on " + chain.profile().name(),
                    Collections.max(List.of(QUICKEST, chain.profile().blockTime())),
                    () -> Uni.createFrom()
                            .voidItem()
                            .emitOn(Infrastructure.getDefaultWorkerPool())
                            .invoke(lookout::look)));
        }
        workers.add(new Worker(vertx, "Closing lapsed payments", LAPSES, () -> Sql.of("""
                        select id from pay.payment where state in ('asked', 'pending', 'approved') and due_at < now()
                        order by due_at limit 1000""")
                .listPlannedAfresh(pool, row -> row.getUUID("id"))
                .onItem()
                .transformToMulti(Multi.createFrom()::iterable)
                .onItem()
                .transformToUniAndMerge(id -> book.move(id, payment -> payment.lapsed(Instant.now())))
                .collect()
                .last()));
    }

    void stop(@Observes ShutdownEvent event) {
        workers.forEach(Worker::close);
    }
}

package dev.counterfoil.indexer;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.index.Progress;
import dev.counterfoil.index.Progress.Following;
import dev.counterfoil.index.Topics;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.worker.Worker;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;

/** Each chain's block and lag. They come from the database, so a replica that stands by reports the same. */
@Singleton
class IndexMetrics {
    private final Chains chains;
    private final Progress progress;
    private final MeterRegistry meters;
    private final Worker reader;
    private final Map<Long, Optional<Following>> latest = new ConcurrentHashMap<>();

    IndexMetrics(Vertx vertx, Chains chains, Progress progress, MeterRegistry meters, Notifications notifications) {
        this.chains = chains;
        this.progress = progress;
        this.meters = meters;
        this.reader = new Worker(vertx, "Reading the index's metrics", Duration.ofSeconds(5), this::read);
        notifications.on(Topics.HEAD, chainId -> reader.wake());
    }

    void start(@Observes StartupEvent event) {
        for (Chain chain : chains.all()) {
            gauge(chain, "block", "The newest indexed block", now -> now.indexed()
                    .block());
            gauge(
                    chain,
                    "lag.blocks",
                    "Blocks that the node has shown and the index lacks",
                    now -> Math.max(0, now.nodeHead() - now.indexed().block()));
            gauge(
                    chain,
                    "lag.seconds",
                    "How long ago the index was last known to be whole",
                    now -> Duration.between(now.indexed().freshAt(), Instant.now())
                                    .toMillis()
                            / 1000.0);
        }
        reader.wake();
    }

    void stop(@Observes ShutdownEvent event) {
        reader.close();
    }

    /** Not a number until the chain has a cursor. */
    private void gauge(Chain chain, String name, String description, ToDoubleFunction<Following> value) {
        long id = chain.profile().id();
        Gauge.builder("counterfoil.index." + name, () -> latest.getOrDefault(id, Optional.empty())
                        .map(value::applyAsDouble)
                        .orElse(Double.NaN))
                .description(description)
                .tag("chain", Long.toString(id))
                .register(meters);
    }

    private Uni<?> read() {
        return Multi.createFrom()
                .iterable(chains.all())
                .map(chain -> chain.profile().id())
                .call(id -> progress.following(id).invoke(now -> latest.put(id, now)))
                .collect()
                .asList();
    }
}

package dev.counterfoil.gate.facts;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.gate.GateConfig;
import dev.counterfoil.index.Head;
import dev.counterfoil.index.Topics;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.worker.Worker;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The facts about payees on every chain, kept in step with the freezes and reorgs that the indexer announces. */
@Startup
@Singleton
public class PayeeFacts {
    private static final Duration REFRESH = Duration.ofSeconds(10);

    private final Notifications notifications;
    private final Map<Long, WarmPayees> byChain = new HashMap<>();
    private final List<Worker> workers = new ArrayList<>();

    PayeeFacts(Chains chains, GateConfig config, Notifications notifications, Vertx vertx) {
        this.notifications = notifications;
        for (Chain chain : chains.all()) {
            var payees = new WarmPayees(chain, config);
            byChain.put(chain.profile().id(), payees);
            workers.add(new Worker(vertx, "Refreshing payees' state", REFRESH, payees::refreshStates));
            workers.add(new Worker(vertx, "Refreshing payees' flows", REFRESH, payees::refreshFlows));
        }
        notifications.on(Topics.FREEZE, key -> {
            String[] parts = key.split(":", 3);
            on(parts[0]).ifPresent(payees -> payees.freezeSeen(new Address(parts[1]), Long.parseLong(parts[2])));
        });
        notifications.on(Topics.REORG, chain -> on(chain).ifPresent(WarmPayees::outdateAll));
        notifications.onGap(() -> byChain.values().forEach(WarmPayees::outdateAll));
    }

    /** Never fails: what could not be read by the deadline is not measured. A warm call reads only memory. */
    public Uni<Snapshot> of(long chainId, Address payee, Instant now, @Nullable Head indexed) {
        Instant watchedUntil = indexed != null && notifications.listening() ? indexed.freshAt() : null;
        return Objects.requireNonNull(byChain.get(chainId)).of(payee, now, watchedUntil);
    }

    private Optional<WarmPayees> on(String chainId) {
        return Optional.ofNullable(byChain.get(Long.valueOf(chainId)));
    }

    @PreDestroy
    void stop() {
        workers.forEach(Worker::close);
    }
}

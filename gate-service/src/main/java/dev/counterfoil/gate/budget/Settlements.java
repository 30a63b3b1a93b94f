package dev.counterfoil.gate.budget;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.index.Coverages;
import dev.counterfoil.index.Heads;
import dev.counterfoil.index.Outflows;
import dev.counterfoil.index.Topics;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Logbook;
import dev.counterfoil.platform.worker.Worker;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs a {@link Settlement} for each chain: at once when the indexer has news, and on a period for lapses. */
@Singleton
class Settlements {
    private static final Duration PERIOD = Duration.ofSeconds(1);

    private final Pool pool;
    private final Vertx vertx;
    private final Notifications notifications;
    private final Logbook logbook;
    private final List<Worker> workers = new ArrayList<>();

    Settlements(Pool pool, Vertx vertx, Notifications notifications, Logbook logbook) {
        this.logbook = logbook;
        this.pool = pool;
        this.vertx = vertx;
        this.notifications = notifications;
    }

    void start(@Observes StartupEvent event, Chains chains, Heads heads, Outflows outflows, Coverages coverages) {
        for (Chain chain : chains.all()) {
            start(chain.profile(), new Settlement(pool, chain.profile(), heads, outflows, coverages));
        }
        // A check of any new payee under a budget per payee makes a tally. An empty one is made again if it is needed.
        workers.add(new Worker(vertx, "Removing empty tallies", Duration.ofHours(1), () -> Sql.of("""
                        delete from gate.tally where ctid = any(array(
                            select ctid from gate.tally where payments = 0 for update skip locked))""")
                .run(pool)));
    }

    private void start(ChainProfile chain, Settlement settlement) {
        String chainId = Long.toString(chain.id());
        var duty = new Duty(
                "gate",
                "gate.settle",
                chain.id(),
                "Settling holds on " + chain.name(),
                "every second",
                Duration.ofMinutes(1));
        logbook.expect(duty);
        // What was settled is private, so the word is the same whatever was done.
        var worker = new Worker(vertx, duty.label(), PERIOD, () -> settlement
                .catchUp()
                .invoke(() -> logbook.succeeded(duty, "running"))
                .onFailure()
                .invoke(() -> logbook.failed(duty, "the step failed; the Gate's log has the cause")));
        workers.add(worker);
        notifications.on(Topics.OUTFLOWS, key -> {
            if (key.equals(chainId)) {
                worker.wake();
            }
        });
        notifications.on(Topics.REORG, key -> {
            if (key.equals(chainId)) {
                settlement.doubtCoverage();
                worker.wake();
            }
        });
        notifications.onGap(settlement::doubtCoverage);
        worker.wake();
    }

    void stop(@Observes ShutdownEvent event) {
        workers.forEach(Worker::close);
    }
}

package dev.counterfoil.indexer;

import dev.counterfoil.chain.Chains;
import dev.counterfoil.index.IndexConfig;
import dev.counterfoil.platform.database.DatabaseConfig;
import dev.counterfoil.platform.worker.Logbook;
import dev.counterfoil.platform.worker.WorkConfig;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.vertx.mutiny.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;

/** Runs an indexer for each chain while the process is up. Starting waits for neither node nor lease. */
@Singleton
class Indexer {
    private final List<ChainIndexer> indexers;
    private final boolean once;

    Indexer(Vertx vertx, DatabaseConfig database, Chains chains, IndexConfig config, WorkConfig work, Logbook logbook) {
        this.once = work.once();
        this.indexers = chains.all().stream()
                .map(chain -> new ChainIndexer(vertx, database.url(), Plan.of(chain, config), logbook))
                .toList();
    }

    List<ChainIndexer> each() {
        return indexers;
    }

    void start(@Observes StartupEvent event) {
        if (!once) {
            indexers.forEach(ChainIndexer::start);
        }
    }

    void stop(@Observes ShutdownEvent event) {
        indexers.forEach(ChainIndexer::close);
    }
}

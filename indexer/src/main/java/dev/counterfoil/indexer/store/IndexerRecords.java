package dev.counterfoil.indexer.store;

import dev.counterfoil.recorder.Recorder;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;

/** The indexer's own recorder. It is wrapped so that, in one process with other services, each gets its own. */
@Singleton
public class IndexerRecords {
    private final Recorder recorder;

    IndexerRecords(Pool pool, Vertx vertx, MeterRegistry metrics) {
        this.recorder = new Recorder("indexer", pool, vertx, metrics);
    }

    public Recorder recorder() {
        return recorder;
    }

    @PreDestroy
    void stop() {
        recorder.close();
    }
}

package dev.counterfoil.indexer.store;

import dev.counterfoil.recorder.RecordIds;
import dev.counterfoil.recorder.Recorder;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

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

    /** A subject's history is in the order of its ids, whichever replica's clock made the one before. */
    public UUID idAfter(@Nullable UUID last) {
        Instant now = Instant.now();
        Instant least = last == null ? now : RecordIds.time(last).plusMillis(1);
        return recorder.newId(now.isBefore(least) ? least : now);
    }

    @PreDestroy
    void stop() {
        recorder.close();
    }
}

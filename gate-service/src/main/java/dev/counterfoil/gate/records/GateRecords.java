package dev.counterfoil.gate.records;

import dev.counterfoil.recorder.Recorder;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;

/** The Gate's own recorder. It is wrapped so that, in one process with other services, each gets its own. */
@Singleton
public class GateRecords {
    private final Recorder recorder;

    GateRecords(Pool pool, Vertx vertx, MeterRegistry metrics) {
        this.recorder = new Recorder("gate", pool, vertx, metrics);
    }

    public Recorder recorder() {
        return recorder;
    }

    @PreDestroy
    void stop() {
        recorder.close();
    }
}

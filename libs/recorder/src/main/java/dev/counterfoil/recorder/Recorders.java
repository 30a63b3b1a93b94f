package dev.counterfoil.recorder;

import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One recorder for each writer in this process. */
@Singleton
public class Recorders {
    private final Pool pool;
    private final Vertx vertx;
    private final MeterRegistry metrics;
    private final Map<String, Recorder> recorders = new ConcurrentHashMap<>();

    Recorders(Pool pool, Vertx vertx, MeterRegistry metrics) {
        this.pool = pool;
        this.vertx = vertx;
        this.metrics = metrics;
    }

    /** The recorder of the service that owns the table {@code ledger.WRITER_record}. */
    public Recorder of(String writer) {
        return recorders.computeIfAbsent(writer, name -> new Recorder(name, pool, vertx, metrics));
    }

    @PreDestroy
    void stop() {
        recorders.values().forEach(Recorder::close);
    }
}

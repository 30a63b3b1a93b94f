package dev.counterfoil.platform.worker;

import dev.counterfoil.platform.database.Sql;
import io.quarkus.runtime.ShutdownEvent;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Publishes each worker's last run. Some run many times a second, so the newest word is written on a period. */
@Singleton
public class Logbook {
    private static final Duration PERIOD = Duration.ofSeconds(2);

    /** A replica that has not run the worker yet, or ran it earlier, leaves the last run as it is. */
    private static final String WRITE = """
            insert into worker.run as r
                (name, chain_id, service, label, schedule, overdue_after, ran_at, succeeded, result, succeeded_at)
            select name, chain_id, service, label, schedule, seconds * interval '1 second', at, succeeded, result, good
            from unnest($1::text[], $2::bigint[], $3::text[], $4::text[], $5::text[], $6::bigint[],
                        $7::timestamptz[], $8::boolean[], $9::text[], $10::timestamptz[])
                 line(name, chain_id, service, label, schedule, seconds, at, succeeded, result, good)
            on conflict (name, chain_id) do update
            set label = excluded.label, schedule = excluded.schedule, overdue_after = excluded.overdue_after,
                ran_at = excluded.ran_at, succeeded = excluded.succeeded, result = excluded.result,
                succeeded_at = greatest(r.succeeded_at, excluded.succeeded_at)
            where r.ran_at is null or r.ran_at <= excluded.ran_at""";

    private final Pool pool;
    private final WorkConfig config;
    private final Worker writer;
    private final Map<String, Line> unwritten = new ConcurrentHashMap<>();

    private record Line(
            Duty duty,
            @Nullable Instant at,
            @Nullable Boolean succeeded,
            @Nullable String result,
            @Nullable Instant succeededAt) {}

    Logbook(Pool pool, Vertx vertx, WorkConfig config) {
        this.pool = pool;
        this.config = config;
        this.writer = new Worker(vertx, "Recording workers' runs", PERIOD, this::write);
    }

    /** Lists a worker, so that it becomes overdue if it never runs. */
    public void expect(Duty duty) {
        unwritten.putIfAbsent(key(duty), new Line(duty, null, null, null, null));
    }

    /** The result is published, so it must say nothing of operators and hold no stranger's text. */
    public void succeeded(Duty duty, String result) {
        Instant now = Instant.now();
        unwritten.put(key(duty), new Line(duty, now, true, result, now));
    }

    public void failed(Duty duty, String cause) {
        unwritten.compute(
                key(duty),
                (same, before) ->
                        new Line(duty, Instant.now(), false, cause, before == null ? null : before.succeededAt()));
    }

    /** Writes now what is known. */
    public Uni<Void> write() {
        // Sorted, so that two replicas cannot deadlock.
        List<Line> lines = unwritten.values().stream()
                .sorted(Comparator.comparing(line -> key(line.duty())))
                .toList();
        if (lines.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        long byCron = config.cronPeriod().multipliedBy(2).toSeconds();
        return Sql.of(WRITE)
                .column(lines, line -> line.duty().name())
                .column(lines, line -> line.duty().chainId())
                .column(lines, line -> line.duty().service())
                .column(lines, line -> line.duty().label())
                .column(
                        lines,
                        line -> config.once()
                                ? "when cron starts it"
                                : line.duty().schedule())
                .column(
                        lines,
                        line -> Math.max(
                                config.once() ? byCron : 0,
                                line.duty().overdueAfter().toSeconds()))
                .column(lines, Line::at)
                .column(lines, Line::succeeded)
                .column(lines, Line::result)
                .column(lines, Line::succeededAt)
                .run(pool)
                .invoke(() -> lines.forEach(line -> unwritten.remove(key(line.duty()), line)))
                .replaceWithVoid();
    }

    private static String key(Duty duty) {
        return duty.name() + ":" + duty.chainId();
    }

    void stop(@Observes ShutdownEvent event) {
        writer.close();
    }
}

package dev.counterfoil.canary.alerts;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.canary.fires.Fires;
import dev.counterfoil.core.alert.Backoff;
import dev.counterfoil.core.alert.Notice;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.worker.Duty;
import dev.counterfoil.platform.worker.Task;
import dev.counterfoil.recorder.Step;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Takes alerts from the outbox to their destinations, at least once. Each destination is served on a thread of its own,
 * so one that hangs delays no other.
 */
@Singleton
class Courier implements Task {
    static final String TEST = "test";

    private static final Logger LOG = Logger.getLogger(Courier.class);
    private static final int DESTINATIONS_AT_ONCE = 64;
    private static final int ROUTED_AT_ONCE = 1000;

    /** A destination gets what happens after it was set. A test goes only to the one that it names. */
    private static final String ROUTE = """
            with taken as (
                update request.alert set routed = true
                where (kind, event) in (
                    select kind, event from request.alert where operator_id is not null and not routed order by created_at limit $1)
                  and not routed
                returning *),
            queued as (
                insert into alert.delivery (destination_id, kind, event)
                select d.id, a.kind, a.event from taken a join alert.destination d using (operator_id)
                where d.created_at <= a.created_at
                  and case when a.kind = $2 then a.subject = d.name else d.events is null or split_part(a.kind, '.', 1) = any(d.events) end
                order by a.created_at)
            select from taken""";

    /** The lease outlasts any attempt. If this process dies with it, the delivery falls due again. */
    private static final String CLAIM = """
            update alert.delivery v set attempts = attempts + 1, due_at = now() + interval '2 minutes'
            from alert.destination d, request.alert a
            where v.id = (select id from alert.delivery where destination_id = $1 and due_at <= now()
                          order by due_at, id limit 1 for update skip locked)
              and d.id = v.destination_id and (a.kind, a.event) = (v.kind, v.event)
            returning v.id, v.message_id, v.attempts, d.email, d.url, d.secret, d.slack,
                      a.kind, a.occurred_at, a.chain_id, a.subject, a.record_id, a.summary, a.reported""";

    private static final String FAILED = """
            update alert.delivery
            set last_error = $2, due_at = case when queued_at > now() - $4::bigint * interval '1 second' then now() + $3::bigint * interval '1 second' end
            where id = $1 and delivered_at is null""";

    private final Pool pool;
    private final Post post;
    private final Set<Long> busy = ConcurrentHashMap.newKeySet();
    private final ExecutorService senders = Executors.newCachedThreadPool();

    Courier(Pool pool, Post post) {
        this.pool = pool;
        this.post = post;
    }

    @Override
    public Duty duty() {
        return new Duty(Fires.WRITER, "alerts.deliver", 0, "Delivering alerts", "every second", Duration.ofMinutes(1));
    }

    @Override
    public Duration rest() {
        return Duration.ofSeconds(1);
    }

    @Override
    public Step step(@Nullable Instant demanded) {
        int routed = await(Sql.of(ROUTE).with(ROUTED_AT_ONCE, TEST).run(pool));
        await(Sql.of("delete from alert.delivery where delivered_at < now() - interval '30 days'")
                .run(pool));
        // Those that have waited least go first, so that dead destinations cannot keep a fresh alert from a thread.
        List<Long> due = await(Sql.of("""
                        select destination_id from alert.delivery where due_at <= now() and destination_id <> all($1)
                        group by destination_id order by min(attempts) limit $2""")
                .with(List.copyOf(busy), DESTINATIONS_AT_ONCE - busy.size())
                .list(pool, row -> row.getLong(0)));
        for (long destination : due) {
            busy.add(destination);
            senders.execute(() -> serve(destination));
        }
        return new Step("Whatever was due has been sent off.", routed == ROUTED_AT_ONCE);
    }

    private void serve(long destination) {
        try {
            boolean taken = true;
            while (taken) {
                taken = await(Sql.of(CLAIM).with(destination).first(pool, row -> row))
                        .map(this::attempt)
                        .orElse(false);
            }
        } catch (RuntimeException failure) {
            LOG.warnf("A delivery was cut short and will be tried again: %s", failure);
        } finally {
            busy.remove(destination);
        }
    }

    private boolean attempt(Row row) {
        var notice = new Notice(
                row.getString("kind"),
                Sql.time(row, "occurred_at"),
                row.getLong("chain_id"),
                row.getString("subject"),
                row.getUUID("record_id"),
                row.getString("summary"),
                Sql.nullable(row, "reported", (same, column) -> Json.read(Sql.bytes(row, column), Untrusted.class)));
        Optional<String> error = post.send(row, row.getUUID("message_id"), notice);
        Sql outcome = error.isEmpty()
                ? Sql.of("update alert.delivery set delivered_at = now(), due_at = null where id = $1")
                        .with(row.getLong("id"))
                : Sql.of(FAILED)
                        .with(
                                row.getLong("id"),
                                error.get(),
                                Backoff.after(row.getInteger("attempts")).toSeconds(),
                                Backoff.GIVE_UP_AFTER.toSeconds());
        await(outcome.run(pool));
        return error.isEmpty();
    }

    @PreDestroy
    void stop() {
        senders.shutdownNow();
    }
}

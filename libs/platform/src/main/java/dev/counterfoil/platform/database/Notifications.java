package dev.counterfoil.platform.database;

import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.pgclient.PgConnection;
import io.vertx.mutiny.sqlclient.SqlClient;
import io.vertx.pgclient.PgConnectOptions;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Tells this process what others committed. A message is {@code pg_notify('counterfoil', 'topic:key')}, sent inside the
 * transaction that it is about. Messages can be lost with a connection, so the listener proves each second that it still
 * hears itself; whenever it stops or starts hearing, that is a gap, and whatever was remembered must be dropped.
 *
 * <p>Handlers run on an event loop, may be called twice for one change, and must not block.
 */
@Singleton
public class Notifications {
    private static final Logger LOG = Logger.getLogger(Notifications.class);
    private static final String CHANNEL = "counterfoil";
    private static final Duration BEAT = Duration.ofSeconds(1);
    private static final int MISSED_BEATS = 3;

    private final Vertx vertx;
    private final PgConnectOptions options;
    private final String heartbeat = "beat_" + UUID.randomUUID().toString().replace("-", "");
    private final Map<String, List<Consumer<String>>> handlers = new ConcurrentHashMap<>();
    private final List<Runnable> gapHandlers = new CopyOnWriteArrayList<>();
    private final AtomicReference<@Nullable PgConnection> listener = new AtomicReference<>();
    private final AtomicInteger unheardBeats = new AtomicInteger();
    private final long presence = UUID.randomUUID().getLeastSignificantBits();
    private volatile boolean stopped;

    Notifications(Vertx vertx, DatabaseConfig config) {
        this.vertx = vertx;
        this.options = PgConnectOptions.fromUri(config.url());
    }

    public void on(String topic, Consumer<String> handler) {
        handlers.computeIfAbsent(topic, unused -> new CopyOnWriteArrayList<>()).add(handler);
    }

    public void onGap(Runnable handler) {
        gapHandlers.add(handler);
    }

    /** Whether changes are being heard. While they are not, nothing remembered may be trusted. */
    public boolean listening() {
        return listener.get() != null;
    }

    /** The key of an advisory lock that this process holds while it listens, so that others can tell when it is gone. */
    public long presence() {
        return presence;
    }

    /** Tells every process, once and if {@code transaction} commits. */
    public static Uni<Void> send(SqlClient transaction, String topic, Object key) {
        return Sql.of("select pg_notify($1, $2)")
                .with(CHANNEL, topic + ":" + key)
                .run(transaction)
                .replaceWithVoid();
    }

    /** Tells this process at once, so that whoever made a change sees it in their very next request. */
    public void deliver(String topic, Object key) {
        handlers.getOrDefault(topic, List.of()).forEach(handler -> handler.accept(key.toString()));
    }

    void start(@Observes StartupEvent event) {
        connect().await().indefinitely();
        scheduleBeat();
    }

    void stop(@Observes ShutdownEvent event) {
        stopped = true;
    }

    private void scheduleBeat() {
        if (!stopped) {
            vertx.setTimer(BEAT.toMillis(), timer -> beat().subscribe().with(done -> scheduleBeat()));
        }
    }

    private Uni<Void> beat() {
        PgConnection connection = listener.get();
        if (connection == null) {
            return connect();
        }
        if (unheardBeats.getAndIncrement() >= MISSED_BEATS) {
            lose(connection);
        } else {
            connection.query("notify " + heartbeat).execute().subscribe().with(sent -> {}, failure -> lose(connection));
        }
        return Uni.createFrom().voidItem();
    }

    private Uni<Void> connect() {
        return PgConnection.connect(vertx, options)
                .chain(this::listen)
                .ifNoItem()
                .after(BEAT.multipliedBy(10))
                .fail()
                .onFailure()
                .invoke(failure -> LOG.debug("Cannot listen to the database", failure))
                .onFailure()
                .recoverWithNull();
    }

    private Uni<Void> listen(PgConnection connection) {
        connection.notificationHandler(message -> {
            unheardBeats.set(0);
            int colon = message.getPayload().indexOf(':');
            if (colon > 0) {
                deliver(
                        message.getPayload().substring(0, colon),
                        message.getPayload().substring(colon + 1));
            }
        });
        connection.closeHandler(() -> lose(connection));
        // A heartbeat has nothing to make durable, so a busy disk should not delay it.
        return connection
                .query("set synchronous_commit = off; listen " + CHANNEL + "; listen " + heartbeat
                        + "; select pg_try_advisory_lock(" + presence + ")")
                .execute()
                .onFailure()
                .call(connection::close)
                .invoke(() -> {
                    unheardBeats.set(0);
                    listener.set(connection);
                    gapHandlers.forEach(Runnable::run);
                })
                .replaceWithVoid();
    }

    private void lose(PgConnection connection) {
        if (listener.compareAndSet(connection, null) && !stopped) {
            LOG.warn("Lost the database's notifications; caches are off until they are back");
            gapHandlers.forEach(Runnable::run);
            connection.closeAndForget();
        }
    }
}

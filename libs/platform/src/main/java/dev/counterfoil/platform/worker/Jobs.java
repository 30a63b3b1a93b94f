package dev.counterfoil.platform.worker;

import dev.counterfoil.platform.database.DatabaseConfig;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Session;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs every {@link Task} of this process: on its schedule, when woken, and when an admin asks. */
@Singleton
public class Jobs {
    /** Notified with a task's name after a run that an admin asked for. */
    public static final String RAN = "worker";

    private final Vertx vertx;
    private final Pool pool;
    private final String databaseUrl;
    private final Logbook logbook;
    private final Notifications notifications;
    private final Map<String, Job> jobs = new ConcurrentHashMap<>();
    private @Nullable Session locks;

    /** A finished run. */
    @RegisterForReflection
    public record Run(String worker, Instant startedAt, Instant finishedAt, String result) {}

    Jobs(Vertx vertx, Pool pool, DatabaseConfig database, Logbook logbook, Notifications notifications) {
        this.vertx = vertx;
        this.pool = pool;
        this.databaseUrl = database.url();
        this.logbook = logbook;
        this.notifications = notifications;
    }

    void start(@Observes StartupEvent event, Instance<Task> tasks, WorkConfig config) {
        tasks.forEach(task -> jobs.put(task.duty().name(), new Job(task, this::locks, logbook)));
        if (!config.once()) {
            jobs.values().forEach(Job::start);
        }
    }

    /** Has the task take a step soon. It does not block, and does nothing before the tasks have started. */
    public void wake(String name) {
        Job job = jobs.get(name);
        if (job != null) {
            job.wake();
        }
    }

    /** Does all of the task's work again, and answers when that is done and on record. */
    public Uni<Run> runNow(String name) {
        Instant started = Instant.now();
        Job job = Objects.requireNonNull(jobs.get(name), name);
        return Uni.createFrom()
                .completionStage(() -> job.drain(true).copy())
                .map(result -> new Run(name, started, Instant.now(), result))
                .eventually(() -> logbook.write()
                        .call(() -> Notifications.send(pool, RAN, name))
                        .invoke(() -> notifications.deliver(RAN, name)));
    }

    /** For a process that runs once: starts the task, and blocks until nothing of it is due. Throws if it fails. */
    public String runDue(String name) {
        Job job = Objects.requireNonNull(jobs.get(name), name);
        var result = job.drain(false);
        job.start();
        return Uni.createFrom().completionStage(result).await().indefinitely();
    }

    private synchronized Session locks() {
        if (locks == null || locks.isLost()) {
            closeLocks();
            locks = Session.connect(vertx, databaseUrl);
        }
        return locks;
    }

    private synchronized void closeLocks() {
        if (locks != null) {
            locks.close();
        }
    }

    void stop(@Observes ShutdownEvent event) {
        jobs.values().forEach(Job::close);
        closeLocks();
    }
}

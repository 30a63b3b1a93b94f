package dev.counterfoil.platform.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.testkit.postgres.TestPostgres;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.sqlclient.PoolOptions;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DatabaseTest {
    private static final String LISTENER =
            "select pid from pg_stat_activity where query ~ '^(notify beat|set .*listen)'";

    private static TestPostgres postgres;
    private static Vertx vertx;
    private static Pool pool;
    private static Notifications notifications;

    private final AtomicInteger loads = new AtomicInteger();
    private final LiveCache<String, Integer> cache =
            new LiveCache<>(notifications, 10, key -> Uni.createFrom().item(loads.incrementAndGet()));

    @BeforeAll
    static void start() {
        postgres = TestPostgres.start();
        vertx = Vertx.vertx();
        pool = Pool.pool(vertx, PgConnectOptions.fromUri(postgres.url(ServiceRole.GATE)), new PoolOptions());
        notifications = new Notifications(vertx, () -> postgres.url(ServiceRole.GATE));
        notifications.start(new StartupEvent());
    }

    @BeforeEach
    void listening() {
        await().atMost(Duration.ofMinutes(1)).until(notifications::listening);
    }

    @AfterAll
    static void stop() {
        notifications.stop(new ShutdownEvent());
        vertx.closeAndAwait();
        postgres.close();
    }

    private int cached() {
        return cache.get("key").await().indefinitely();
    }

    @Test
    void everyTypeBindsAsAnArrayThatIsEmptyOrHoldsNulls() {
        Map.<String, Object>of(
                        "bytea",
                        Address.ZERO,
                        "bigint",
                        new Usd(5),
                        "int",
                        5,
                        "numeric",
                        BigInteger.TWO.pow(255),
                        "text",
                        Role.ADMIN,
                        "boolean",
                        true,
                        "uuid",
                        UUID.randomUUID(),
                        "timestamptz",
                        Instant.EPOCH)
                .forEach((type, value) -> assertThat(
                                Sql.of("select cardinality($1::T[]) = 0 and $2::T[] = array[null, $3::T]"
                                                .replace("T", type))
                                        .with(List.of())
                                        .column(Arrays.asList(null, value), each -> each)
                                        .with(value)
                                        .one(pool, row -> row.getBoolean(0))
                                        .await()
                                        .indefinitely())
                        .as(type)
                        .isTrue());
    }

    @Test
    void aCommittedChangeDropsWhatWasRemembered() {
        notifications.on("topic", cache::drop);
        assertThat(List.of(cached(), cached())).containsExactly(1, 1);
        Notifications.send(pool, "topic", "key").await().indefinitely();
        await().until(() -> cached() == 2);
    }

    @Test
    void aLoadThatWasInFlightDuringAChangeIsNotKeptAndNeitherIsAFailure() {
        List<CompletableFuture<String>> reads = new ArrayList<>();
        var slow = new LiveCache<String, String>(notifications, 10, key -> {
            reads.add(new CompletableFuture<>());
            return Uni.createFrom().completionStage(reads.get(reads.size() - 1));
        });
        slow.get("key").subscribe().with(value -> {}).cancel();
        CompletableFuture<String> sharing = slow.get("key").subscribeAsCompletionStage();
        slow.dropIf((key, value) -> false);
        reads.get(0).complete("old");
        assertThat(sharing.join()).isEqualTo("old");

        CompletableFuture<String> failing = slow.get("key").subscribeAsCompletionStage();
        reads.get(1).completeExceptionally(new IOException("cut"));
        assertThatThrownBy(failing::join).hasRootCauseMessage("cut");

        CompletableFuture<String> fresh = slow.get("key").subscribeAsCompletionStage();
        reads.get(2).complete("new");
        assertThat(fresh.join()).isEqualTo("new");
    }

    @Test
    void nothingIsRememberedWhileTheListenerIsSilentThoughItsSocketIsOpen() throws Exception {
        cached();
        String pid = postgres.sql(LISTENER).get(0);
        signal("-STOP", pid);
        try {
            await().atMost(Duration.ofMinutes(1)).until(() -> cached() > 1);
        } finally {
            signal("-CONT", pid);
        }
        await().atMost(Duration.ofMinutes(1))
                .until(() -> List.of(cached(), cached()).stream().distinct().count() == 1);
    }

    private static void signal(String signal, String pid) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill " + signal + " " + pid)
                        .start()
                        .waitFor())
                .isZero();
    }
}

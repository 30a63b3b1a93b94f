package dev.counterfoil.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.testkit.postgres.TestPostgres;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.sqlclient.PoolOptions;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class RecorderTest {
    private static TestPostgres postgres;
    private static Vertx vertx;
    private static Recorder recorder;

    private final String subject = UUID.randomUUID().toString();
    private final Lane<Outcome<UUID>, UUID> lane = recorder.lane();

    @BeforeAll
    static void start() {
        postgres = TestPostgres.start();
        vertx = Vertx.vertx();
        Pool pool = Pool.pool(vertx, PgConnectOptions.fromUri(postgres.url(ServiceRole.GATE)), new PoolOptions());
        recorder = new Recorder("gate", pool, vertx, new SimpleMeterRegistry());
    }

    @AfterAll
    static void stop() {
        recorder.close();
        vertx.closeAndAwait();
        postgres.close();
    }

    private Outcome<UUID> outcome(Part... parts) {
        UUID id = recorder.newId(Instant.now());
        return Outcome.of(
                id, new Entry(id, new Entry.Kind("test", 1), new Entry.Filing(1L, subject, null), List.of(parts), "x"));
    }

    private List<CompletableFuture<UUID>> submit(int count, Part... parts) {
        return IntStream.range(0, count)
                .mapToObj(i -> lane.submit(outcome(parts)).subscribeAsCompletionStage())
                .toList();
    }

    private List<String> stored() {
        return postgres.sql("select id from ledger.record where subject = ?", subject);
    }

    /** Holds every commit up until it is closed. */
    private static Connection stall() throws SQLException {
        Connection connection = postgres.connect();
        connection.setAutoCommit(false);
        connection.createStatement().execute("lock ledger.inbox");
        return connection;
    }

    private static void assertRefused(CompletableFuture<?> answer, Problem.Code code) {
        assertThatThrownBy(answer::join).cause().isInstanceOfSatisfying(Problem.class, problem -> assertThat(
                        problem.code())
                .isEqualTo(code));
    }

    @Test
    void nobodyIsAnsweredBeforeTheCommitAndThoseWhoArriveMeanwhileShareTheNext() throws SQLException {
        var part = new Part(subject.getBytes(UTF_8));
        List<CompletableFuture<UUID>> answers;
        try (Connection stalled = stall()) {
            answers = submit(500, part);
            await().until(() ->
                    !postgres.sql("select 1 from pg_locks where not granted").isEmpty());
            assertThat(answers).noneMatch(CompletableFuture::isDone);
        }
        assertThat(answers.stream().map(answer -> answer.join().toString()).toList())
                .containsExactlyInAnyOrderElementsOf(stored());

        assertThat(postgres.sql("""
                        select count(*) from ledger.inbox i, generate_series(0, length(ids) / 16 - 1) n, ledger.record r
                        where r.id = encode(substring(ids from n * 16 + 1 for 16), 'hex')::uuid and r.subject = ?
                          and sha256(r.body) = substring(digests from n * 32 + 1 for 32)
                        group by i.id order by count(*)""", subject)).containsExactly("1", "20", "479");
        assertThat(postgres.sql("select encode(digest, 'base64') from ledger.part where body = ?", part.body()))
                .containsExactly(part.citation());
    }

    @Test
    void aFullQueueRefusesAtOnceAndLosesNothingThatItTook() throws SQLException {
        List<CompletableFuture<UUID>> taken;
        try (Connection stalled = stall()) {
            taken = submit(1 + Lane.FULL_BATCH + Lane.LONGEST_QUEUE);
            assertRefused(submit(1).get(0), Problem.Code.OVERLOADED);
        }
        taken.forEach(CompletableFuture::join);
        assertThat(stored()).hasSameSizeAs(taken);
    }

    @Test
    void aCommitCutOffIsRefusedAndItsPartIsStoredWithTheNextRecord() throws SQLException {
        var part = new Part(subject.getBytes(UTF_8));
        try (Connection stalled = stall()) {
            CompletableFuture<UUID> answer = submit(1, part).get(0);
            await().until(() -> !postgres.sql("select pg_terminate_backend(pid) from pg_locks where not granted")
                    .isEmpty());
            assertRefused(answer, Problem.Code.UNAVAILABLE);
        }
        assertThat(stored()).isEmpty();

        UUID next =
                await().ignoreExceptions().until(() -> submit(1, part).get(0).join(), id -> true);
        assertThat(stored()).containsExactly(next.toString());
        assertThat(postgres.sql("select 1 from ledger.part where body = ?", part.body()))
                .hasSize(1);
    }

    @Test
    void aCommitWhoseOutcomeIsUnknownIsNeverAnsweredEvenIfItLands() throws SQLException {
        try (Connection stalled = stall()) {
            assertRefused(submit(1).get(0), Problem.Code.UNAVAILABLE);
        }
        await().until(() -> stored().size() == 1);
    }

    @Test
    void aStepsWritesStandOrFallWithItsRecords() {
        Outcome<UUID> first = outcome();
        Lane<String, UUID> naming = recorder.lane((transaction, names) -> Uni.createFrom()
                .item(new Step.Result<>(
                        List.of(first),
                        List.of(Sql.of("insert into access.operator (name) values ($1)")
                                .with(names.get(0))))));
        naming.submit("kept").await().atMost(Duration.ofSeconds(20));
        // The same record again breaks its primary key, after the step has written.
        assertRefused(naming.submit("undone").subscribeAsCompletionStage(), Problem.Code.UNAVAILABLE);
        assertThat(postgres.sql("select name from access.operator")).containsExactly("kept");
    }

    @Test
    void anEditThatThrowsLeavesNoTransactionOpen() {
        Uni<UUID> edit = recorder.edit(transaction -> {
            throw Problem.Code.CONFLICT.because("no");
        });
        assertRefused(edit.subscribeAsCompletionStage(), Problem.Code.CONFLICT);
        assertThat(postgres.sql("select 1 from pg_stat_activity where state = 'idle in transaction'"))
                .isEmpty();
    }

    @Test
    void postgresRefusesToChangeARecordEvenForASuperuser() {
        submit(1, new Part(subject.getBytes(UTF_8))).get(0).join();
        List<String> tables = postgres.sql("""
                select oid::regclass::text from pg_class
                where relkind in ('r', 'p') and (relnamespace = 'ledger'::regnamespace or relname in ('policy', 'clearance'))""");
        assertThat(tables)
                .contains("ledger.record", "ledger.gate_record", "ledger.part", "ledger.inbox", "gate.policy")
                .hasSizeGreaterThan(8);
        for (String table : tables) {
            String column = postgres.sql(
                            "select attname from pg_attribute where attrelid = ?::regclass and attnum = 2", table)
                    .get(0);
            for (String change : List.of(
                    "delete from T",
                    "truncate T",
                    "update T set C = C",
                    "set session_replication_role = replica; delete from T")) {
                assertThatThrownBy(() -> {
                            try (Connection superuser = postgres.connect()) {
                                superuser
                                        .createStatement()
                                        .execute(change.replace("C", column).replace("T", table));
                            }
                        })
                        .hasMessageContaining("is append-only");
            }
        }
        assertThat(stored()).hasSize(1);
    }

    @Test
    void noOtherServiceCanWriteTheGatesRecordsOrTheGateTheIndex() throws SQLException {
        try (Connection indexer = postgres.connect(ServiceRole.INDEXER);
                Connection gate = postgres.connect(ServiceRole.GATE)) {
            assertThatThrownBy(() -> indexer.createStatement().execute("insert into ledger.gate_record default values"))
                    .hasMessageContaining("permission denied");
            assertThatThrownBy(() -> gate.createStatement().execute("delete from chain.transfer"))
                    .hasMessageContaining("permission denied");
        }
    }

    @Test
    void postgresAndJavaAgreeOnWhereATimeFallsAmongIds() {
        Instant time = Instant.parse("2027-02-03T04:05:06.789Z");
        assertThat(postgres.sql("select ledger.first_id(?::timestamptz)", time.toString()))
                .containsExactly(RecordIds.first(time).toString());
        UUID id = recorder.newId(time);
        assertThat(RecordIds.time(id)).isEqualTo(time);
        assertThat(id.version()).isEqualTo(7);
    }
}

package dev.counterfoil.acceptance.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Ledger;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Frontier;
import dev.counterfoil.core.log.Merkle;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.testkit.postgres.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The log never skips a record and never signs two views. */
class SequencingTest {
    @TempDir
    Path folder;

    private Ledger ledger;
    private TestPostgres postgres;
    private final List<Service> started = new ArrayList<>();

    @BeforeEach
    void startPostgres() throws IOException {
        postgres = TestPostgres.start();
        ledger = new Ledger(postgres, folder);
    }

    @AfterEach
    void stop() {
        started.forEach(service -> service.process().kill());
        ledger.close();
    }

    private Service start(Map<String, String> settings) {
        var all = new HashMap<>(Logs.QUICK);
        all.putAll(settings);
        started.add(ledger.start(all));
        return started.get(started.size() - 1);
    }

    /** The root of the first records of the inbox, worked out apart from the service. */
    private Bytes32 rootOf(long size) {
        var frontier = new Frontier();
        postgres.sql("select encode(digests, 'hex') from ledger.inbox order by id").stream()
                .flatMap(hex -> Merkle.split(HexFormat.of().parseHex(hex)).stream())
                .limit(size)
                .forEach(entry -> frontier.add(entry, tile -> {}));
        return frontier.root();
    }

    private static List<byte[]> proof(Service service, long from, long to) {
        return Client.anonymous(service.url())
                .get("/api/log/consistency?from=" + from + "&to=" + to)
                .json()
                .path("proof")
                .valueStream()
                .map(hash -> Base64.getDecoder().decode(hash.asText()))
                .toList();
    }

    @Test
    void killedAtEachStepItResumesWithTheSameTree() throws Exception {
        Service service = start(Map.of());
        assertThat(Ledger.await(service, 0).size()).isZero();
        postgres.sql("""
                create function public.hold() returns trigger language plpgsql as
                    'begin perform pg_advisory_xact_lock_shared(tg_argv[0]::int); return null; end';
                create trigger numbering after insert on log.run execute function public.hold(1);
                create trigger publishing after update of note on log.head execute function public.hold(2)""");
        long size = 0;

        for (String step : List.of("numbering", "marking", "publishing")) {
            Path draft = folder.resolve("mark/.draft");
            try (var holder = postgres.connect();
                    var sql = holder.createStatement()) {
                if (step.equals("marking")) {
                    Files.createDirectory(draft);
                } else {
                    sql.execute("select pg_advisory_lock(" + (step.equals("numbering") ? 1 : 2) + ")");
                }
                ledger.record(300, 7);
                String reached = step.equals("marking")
                        ? "select 1 from log.head where size > " + size
                        : "select 1 from pg_locks where locktype = 'advisory' and not granted";
                service.process().await(step, () -> !postgres.sql(reached).isEmpty());
                assertThat(Ledger.await(service, 0).size())
                        .as("nothing is shown before it is safe")
                        .isEqualTo(size);
                service.process().kill();
                postgres.sql(
                        "select pg_terminate_backend(pid) from pg_stat_activity where usename = 'counterfoil_ledger'");
                Files.deleteIfExists(draft);
            }
            size += 300;
            service = start(Map.of());
            assertThat(Ledger.await(service, size))
                    .as(step)
                    .isEqualTo(new Checkpoint(Ledger.ORIGIN, size, rootOf(size)));
        }
    }

    @Test
    void twoReplicasShowOneTreeAndALateCommitIsNotSkipped() throws Exception {
        List<Service> replicas = List.of(start(Map.of()), start(Map.of()));
        replicas.forEach(Service::awaitReady);
        Set<Checkpoint> seen = new HashSet<>();
        try (var late = postgres.connect();
                var undone = postgres.connect()) {
            late.setAutoCommit(false);
            undone.setAutoCommit(false);
            Ledger.record(late, 1, 1, Duration.ZERO);
            Ledger.record(undone, 1, 1, Duration.ZERO);
            for (int round = 1; round <= 6; round++) {
                ledger.record(100, 9);
                seen.add(Ledger.await(replicas.get(round % 2), 100L * round));
            }
            undone.rollback();
            late.commit();
        }

        Checkpoint last = Ledger.await(replicas.get(0), 601);
        assertThat(last.size()).isEqualTo(601);
        assertThat(seen).hasSize(6).allMatch(older -> last.continues(older, proof(replicas.get(1), older.size(), 601)));

        Service stranger = start(
                Map.of("COUNTERFOIL_LOG_FOLDER", folder.resolve("unshared").toString()));
        Logs.assertEnds(stranger.process(), 1, "Replicas must share that folder");
    }

    @Test
    void aRestoredDatabaseIsRefusedAndGoesOnOnlyUnderANewOrigin() throws Exception {
        ledger.record(10, 5);
        Service service = start(Map.of());
        Checkpoint backedUp = Ledger.await(service, 10);
        service.process().kill();
        Logs.backUp(postgres, Logs.nameOf(postgres), "restored");
        ledger.record(10, 5);
        service = start(Map.of());
        Ledger.await(service, 20);
        service.process().kill();
        // More than were lost, so that size alone would not give it away once they were numbered.
        try (var restored = Logs.connect(postgres, "restored")) {
            Ledger.record(restored, 30, 5, Duration.ZERO);
        }
        String url = Logs.at(postgres.url(ServiceRole.LEDGER), "restored");

        Service same = start(Map.of("COUNTERFOIL_DATABASE_URL", url));
        Service renamed = start(Map.of("COUNTERFOIL_DATABASE_URL", url, "COUNTERFOIL_LOG_ORIGIN", "test.invalid/log2"));
        Logs.assertEnds(same.process(), 1, "it has 10 entries, and " + Ledger.ORIGIN + " has signed 20", "new origin");
        Logs.assertEnds(renamed.process(), 1, "the database's log is " + Ledger.ORIGIN);

        Service successor = start(Map.of(
                "COUNTERFOIL_DATABASE_URL",
                url,
                "COUNTERFOIL_LOG_ORIGIN",
                "test.invalid/log2",
                "COUNTERFOIL_LOG_NEW_ORIGIN",
                "true"));
        Checkpoint goingOn = Ledger.await(successor, 41);
        assertThat(goingOn.origin()).isEqualTo("test.invalid/log2");
        assertThat(goingOn.continues(backedUp, proof(successor, 10, 41))).isTrue();
        successor.process().kill();

        Service back = start(Map.of("COUNTERFOIL_DATABASE_URL", url, "COUNTERFOIL_LOG_NEW_ORIGIN", "true"));
        Logs.assertEnds(back.process(), 1, "does not continue the checkpoint");
    }
}

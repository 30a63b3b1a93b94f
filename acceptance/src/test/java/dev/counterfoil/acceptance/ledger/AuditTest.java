package dev.counterfoil.acceptance.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Ledger;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.database.DatabaseUrl;
import dev.counterfoil.testkit.postgres.TestPostgres;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** What a superuser can do to the records, and how anchors and the audit show it. */
class AuditTest {
    /** The record at entry 300, and the one after it. */
    private static String victim;

    private static String neighbour;

    @TempDir
    static Path shared;

    private static Ledger ledger;
    private static Service server;
    private static int copies;

    @TempDir
    Path data;

    @BeforeAll
    static void logSomeRecords() throws Exception {
        ledger = new Ledger(TestPostgres.start(), shared);
        TestPostgres postgres = ledger.postgres();
        YearMonth old = YearMonth.from(Instant.now().minus(Duration.ofDays(100)).atZone(ZoneOffset.UTC));
        postgres.sql("""
                create table ledger.gate_record_%s partition of ledger.gate_record
                for values from (ledger.first_id('%s-01 00:00Z')) to (ledger.first_id('%s-01 00:00Z'))""".formatted(old.toString().replace('-', '_'), old, old.plusMonths(1)));
        try (var connection = postgres.connect()) {
            Ledger.record(connection, 100, 10, Duration.ofDays(100));
        }
        ledger.record(900, 10);
        Service first = ledger.start(Logs.QUICK);
        Ledger.await(first, 1000);
        first.process().kill();
        Logs.backUp(postgres, Logs.nameOf(postgres), "pristine");
        server = ledger.start(Logs.QUICK).awaitReady();
        List<String> ids = postgres.sql(
                "select encode(substr(ids, 1 + n * 16, 16), 'hex')::uuid from ledger.inbox, generate_series(0, 1) n where id = 31 order by n");
        victim = ids.get(0);
        neighbour = ids.get(1);
    }

    @AfterAll
    static void stop() {
        server.process().kill();
        ledger.close();
    }

    private Child run(Map<String, String> more, Object... words) {
        return Logs.run(data, server.url(), "", more, words);
    }

    /** A copy of the database in which a superuser has lifted its guards and run this. */
    private static String tampered(String statements) throws SQLException {
        String name = "copy" + ++copies;
        Logs.backUp(ledger.postgres(), "pristine", name);
        try (var copy = Logs.connect(ledger.postgres(), name);
                var sql = copy.createStatement()) {
            sql.execute("drop function ledger.refuse_change cascade; "
                    + statements.replace("VICTIM", "'" + victim + "'").replace("NEIGHBOUR", "'" + neighbour + "'"));
        }
        return Logs.at(ledger.postgres().superuserUrl(), name);
    }

    static Stream<Arguments> changes() {
        String edit =
                "update ledger.record set body = replace(encode(body, 'escape'), '\"n\":', '\"n\":9')::bytea where id = VICTIM;";
        String releaf =
                "update ledger.inbox set digests = overlay(digests placing (select sha256(body) from ledger.record where id = VICTIM) from 1) where id = 31;";
        return Stream.of(
                Arguments.of(edit, "VICTIM (entry 300) was changed"),
                Arguments.of(edit + releaf, "VICTIM (entry 300) is not what was logged there"),
                Arguments.of(
                        edit + releaf
                                + "update log.run set prints = overlay(prints placing (select substr(digests, 1, 2) from ledger.inbox where id = 31) from 601) where first_index = 0",
                        "do not give the root"),
                Arguments.of(
                        "update ledger.record set subject = 'hidden' where id = VICTIM",
                        "VICTIM (entry 300) was refiled"),
                Arguments.of("delete from ledger.record where id = VICTIM", "VICTIM (entry 300) is missing"),
                Arguments.of("delete from ledger.inbox where id = 31", "entry 300 is missing"),
                Arguments.of("delete from log.run where first_index > 0", "is missing: the records end there"),
                Arguments.of(
                        "update ledger.record r set body = (select body from ledger.record where id in (VICTIM, NEIGHBOUR) and id <> r.id) where id in (VICTIM, NEIGHBOUR)",
                        "VICTIM (entry 300) was changed"),
                Arguments.of(
                        "update ledger.inbox set ids = substr(ids, 17, 16) || substr(ids, 1, 16) || substr(ids, 33),"
                                + " digests = substr(digests, 33, 32) || substr(digests, 1, 32) || substr(digests, 65) where id = 31",
                        "(entry 300) is not what was logged there"),
                Arguments.of(
                        "insert into ledger.record select ledger.first_id(now()), operator_id, writer, kind, version, subject, tag, body from ledger.record where id = VICTIM",
                        "was never logged"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("changes")
    void aSuperusersChangeIsFoundAndNamed(String change, String finding) throws SQLException {
        Logs.assertEnds(run(Map.of(), "audit", "--database", tampered(change)), 4, finding.replace("VICTIM", victim));
    }

    @Test
    void anOldMonthGoesToAFileThatTheAuditChecksInItsPlace() throws Exception {
        String database = tampered("select 1");
        String before = YearMonth.now(ZoneOffset.UTC).minusMonths(1).toString();
        Logs.assertEnds(
                run(
                        Map.of(),
                        "archive",
                        "--before",
                        before,
                        "--database",
                        tampered(
                                "delete from ledger.record where id = (select id from ledger.record order by id limit 1)")),
                4,
                "is missing");
        Logs.assertEnds(
                run(Map.of(), "archive", "--before", before, "--database", database), 0, "100 records are now in");
        Logs.assertEnds(
                run(Map.of(), "audit", "--database", database),
                0,
                "All 900 logged records",
                "100 archived records match");

        try (var files = Files.list(data.resolve("archive"))) {
            Path file = files.findFirst().orElseThrow();
            Files.write(file, new byte[1], StandardOpenOption.APPEND);
            Logs.assertEnds(
                    run(Map.of(), "audit", "--database", database), 4, "is not the file that its manifest describes");
            Files.delete(file);
        }
        Logs.assertEnds(run(Map.of(), "audit", "--database", database), 4, "is not there");
        Logs.assertEnds(
                run(Map.of(), "audit", "--database", database, "--skip-archived"),
                0,
                "100 archived records were not read");
    }

    @Test
    void aMailedCheckpointConvictsALogThatWasRewrittenWithItsOwnKey() throws Exception {
        var setup = new ServerSetup(Product.freePort(), "127.0.0.1", "smtp");
        setup.setServerStartupTimeout(Child.PATIENCE.toMillis());
        var smtp = new GreenMail(setup);
        smtp.start();
        Path saved = data.resolve("saved.eml");
        try {
            var through = Map.of(
                    "COUNTERFOIL_SMTP_URL",
                    "smtp://127.0.0.1:" + smtp.getSmtp().getPort(),
                    "COUNTERFOIL_SMTP_FROM",
                    "log@example.com");
            Logs.assertEnds(run(through, "anchor", "--mail", "auditor@example.com"), 0, "Anchored 1000 entries");
            try (var file = Files.newOutputStream(saved)) {
                smtp.getReceivedMessages()[0].writeTo(file);
            }
        } finally {
            smtp.stop();
        }
        Logs.assertEnds(
                run(Map.of(), "audit", "--checkpoint", saved, "--state", data.resolve("auditor")),
                0,
                "each earlier checkpoint (1)");

        String rewritten = tampered(
                "truncate log.run, log.tile; delete from ledger.inbox where id = 31; delete from log.head; insert into log.head default values");
        try (var connection = DatabaseUrl.parse(rewritten).dataSource().getConnection()) {
            Ledger.record(connection, 20, 10, Duration.ZERO);
        }
        try (var fork = ledger.start(Map.of(
                "COUNTERFOIL_DATABASE_URL",
                rewritten,
                "COUNTERFOIL_LOG_FOLDER",
                data.resolve("fork").toString()))) {
            Ledger.await(fork, 1010);
            Logs.assertEnds(
                    Logs.run(data.resolve("new"), fork.url(), "", Map.of(), "audit", "--checkpoint", saved),
                    4,
                    "do not give the root of the checkpoint in " + saved);
            Logs.assertEnds(
                    Logs.run(
                            data,
                            fork.url(),
                            "",
                            Map.of(),
                            "anchor",
                            "--git",
                            data.resolve("unused"),
                            "--state",
                            data.resolve("auditor")),
                    4,
                    "does not continue");
        }
    }

    @Test
    @Tag("full")
    void checkpointsGoToAGitServerAndALockedBucketAndAreReadBackFromThem() throws Exception {
        int gitPort = Product.freePort();
        int s3Port = Product.freePort();
        String repository = "git://127.0.0.1:" + gitPort + "/anchors.git";
        var aws = Map.of(
                "AWS_ENDPOINT_URL",
                "http://127.0.0.1:" + s3Port,
                "AWS_ACCESS_KEY_ID",
                "anchorer",
                "AWS_SECRET_ACCESS_KEY",
                "for-a-test-only");
        assertThat(Child.start(
                                "git",
                                Map.of(),
                                List.of(
                                        "git",
                                        "init",
                                        "--bare",
                                        data.resolve("anchors.git").toString()))
                        .exitCode())
                .isZero();
        try (var git = Child.start(
                        "git",
                        Map.of(),
                        List.of(
                                "git",
                                "daemon",
                                "--verbose",
                                "--listen=127.0.0.1",
                                "--port=" + gitPort,
                                "--export-all",
                                "--enable=receive-pack",
                                "--base-path=" + data));
                var minio = Child.start(
                        "minio",
                        Map.of(
                                "MINIO_ROOT_USER",
                                "anchorer",
                                "MINIO_ROOT_PASSWORD",
                                "for-a-test-only",
                                "MINIO_BROWSER",
                                "off",
                                "MINIO_UPDATE",
                                "off"),
                        List.of(
                                "minio",
                                "server",
                                "--address",
                                "127.0.0.1:" + s3Port,
                                data.resolve("s3").toString()));
                var s3 = S3Client.builder()
                        .endpointOverride(URI.create(aws.get("AWS_ENDPOINT_URL")))
                        .forcePathStyle(true)
                        .region(Region.US_EAST_1)
                        .credentialsProvider(() -> AwsBasicCredentials.create("anchorer", "for-a-test-only"))
                        .build()) {
            git.await("the daemon", () -> git.err().contains("Ready"));
            minio.await("the server", () -> (minio.out() + minio.err()).contains("API:"));
            s3.createBucket(bucket -> bucket.bucket("locked").objectLockEnabledForBucket(true));
            s3.createBucket(bucket -> bucket.bucket("unlocked"));

            Logs.assertEnds(run(aws, "audit", "--git", repository), 4, "holds no checkpoint");
            Logs.assertEnds(
                    run(aws, "anchor", "--git", repository, "--s3", "s3://unlocked"), 1, "commit", "s3://unlocked");
            Logs.assertEnds(
                    run(aws, "anchor", "--git", repository, "--s3", "s3://locked/logs"), 0, "s3://locked/logs/");

            var version = s3.listObjectVersions(list -> list.bucket("locked"))
                    .versions()
                    .get(0);
            assertThatThrownBy(() -> s3.deleteObject(
                            delete -> delete.bucket("locked").key(version.key()).versionId(version.versionId())))
                    .hasMessageContaining("WORM");
            s3.deleteObject(hide -> hide.bucket("locked").key(version.key()));
            Logs.assertEnds(
                    run(
                            aws,
                            "audit",
                            "--git",
                            repository,
                            "--s3",
                            "s3://locked/logs",
                            "--state",
                            data.resolve("auditor")),
                    0,
                    "each earlier checkpoint (2)");
            git.handle().descendants().forEach(ProcessHandle::destroy);
        }
    }

    @Test
    @Tag("full")
    void goAcceptsTheCheckpointTheTilesAndBothKindsOfProof() {
        String program =
                Product.home().resolve("acceptance/src/test/go/verify.go").toString();
        var offline = Map.of("GO111MODULE", "off", "GOPATH", "/usr/share/gocode", "GOFLAGS", "", "CGO_ENABLED", "0");

        Logs.assertEnds(
                Child.start("go", offline, List.of("go", "run", program, server.url(), victim)),
                0,
                "record 300 of 1000");
    }
}

package dev.counterfoil.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedPostgresTest {
    @TempDir
    static Path temp;

    static Path folder;

    /** Owns the folder from a process that a test can kill. */
    static final class Owner {
        public static void main(String[] arguments) throws IOException {
            try (var postgres = EmbeddedPostgres.start(Path.of(arguments[0]))) {
                System.out.println(postgres.process().orElseThrow().pid());
                System.in.readAllBytes();
            }
        }
    }

    @BeforeAll
    static void migrate() {
        folder = temp.resolve("with a space");
        try (var postgres = EmbeddedPostgres.start(folder)) {
            assertThat(postgres.database().migrate()).isPositive();
            assertThat(postgres.database().migrate()).isZero();
        }
    }

    @Test
    void itIsDurableAndReachedOnlyOnLoopbackWithAPassword() throws Exception {
        try (var postgres = EmbeddedPostgres.start(folder)) {
            Database database = postgres.database();
            for (String setting : new String[] {"fsync", "synchronous_commit", "full_page_writes"}) {
                assertThat(query(database, "show " + setting)).as(setting).isEqualTo("on");
            }
            assertThat(query(database, "show listen_addresses")).isEqualTo("127.0.0.1");
            assertThat(query(database, "show unix_socket_directories")).isEmpty();
            assertThat(query(database, "select string_agg(distinct auth_method, ',') from pg_hba_file_rules"))
                    .isEqualTo("scram-sha-256");
            var wrong = new DatabaseUrl("postgres", "postgres", database.owner().location());
            assertThatThrownBy(new Database(wrong)::connect).hasMessageContaining("password authentication failed");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                    .isEqualTo("rwx------");
        }
    }

    @Test
    void aRoleLogsInWithThePasswordItWasGiven() throws SQLException {
        try (var postgres = EmbeddedPostgres.start(folder)) {
            DatabaseUrl gate = postgres.database().allowLogin(ServiceRole.GATE, "it's @ pass/word");
            assertThat(query(new Database(DatabaseUrl.parse(gate.text())), "select current_user"))
                    .isEqualTo("counterfoil_gate");
        }
    }

    @Test
    void aCommitSurvivesAKillEvenWhenAnotherProgramTakesTheServersPid() throws Exception {
        try (var postgres = EmbeddedPostgres.start(folder)) {
            postgres.database().createAdminToken("before the kill");
            postgres.process().orElseThrow().destroyForcibly();
            await().until(() -> postgres.process().isEmpty());
        }
        Process bystander = new ProcessBuilder("cat").start();
        Path pidFile = folder.resolve("data/postmaster.pid");
        Files.writeString(pidFile, Files.readString(pidFile).replaceFirst("[0-9]+", Long.toString(bystander.pid())));

        try (var postgres = EmbeddedPostgres.start(folder)) {
            assertThat(query(postgres.database(), "select label from access.token"))
                    .isEqualTo("before the kill");
            assertThat(bystander.isAlive()).isTrue();
        } finally {
            bystander.destroy();
        }
    }

    @Test
    void aSecondOwnerIsRefusedUntilTheFirstIsKilledAndThenReplacesItsServer() throws Exception {
        Process owner = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Owner.class.getName(),
                        folder.toString())
                .start();
        ProcessHandle orphan =
                ProcessHandle.of(Long.parseLong(owner.inputReader().readLine())).orElseThrow();
        try {
            assertThatThrownBy(() -> EmbeddedPostgres.start(folder)).hasMessageContaining("another Counterfoil");
        } finally {
            owner.toHandle().destroyForcibly();
            owner.waitFor();
        }
        assertThat(orphan.info().command()).isPresent();

        try (var postgres = EmbeddedPostgres.start(folder)) {
            assertThat(query(postgres.database(), "select 1")).isEqualTo("1");
            await().until(() -> orphan.info().command().isEmpty());
        }
    }

    private static String query(Database database, String sql) throws SQLException {
        try (var connection = database.connect();
                var rows = connection.createStatement().executeQuery(sql)) {
            assertThat(rows.next()).isTrue();
            return rows.getString(1);
        }
    }
}

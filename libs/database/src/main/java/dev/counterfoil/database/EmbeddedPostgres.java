package dev.counterfoil.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * A durable Postgres in a folder of its own, reached on loopback with a password and in no other way.
 *
 * <p>It runs in its own session, so Ctrl-C does not stop it before the services that write to it. It therefore
 * outlives an owner that is killed, and the folder's next owner stops it.
 */
public final class EmbeddedPostgres implements AutoCloseable {
    private static final Duration ORPHANS_LEAVE = Duration.ofSeconds(30);

    private final FolderLock lock;
    private final PostgresPrograms programs;
    private final Path folder;
    private final Path data;
    private final int port;
    private final String password;

    private EmbeddedPostgres(FolderLock lock) throws IOException {
        this.lock = lock;
        this.folder = lock.folder();
        this.data = folder.resolve("data");
        if (folder.toString().matches("(?s).*[\"$`\\\\].*")) {
            // pg_ctl passes the path through a shell, between double quotes.
            throw new IOException("its path may not hold any of \" $ ` \\");
        }
        this.programs = PostgresPrograms.unpacked();
        if (!Files.isDirectory(data)) {
            initialise();
        }
        this.password = Files.readString(folder.resolve("password"));
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            this.port = free.getLocalPort();
        }
    }

    /** Starts Postgres on a free port, first creating or recovering what is in the folder. */
    public static EmbeddedPostgres start(Path folder) {
        try {
            var lock = FolderLock.take(folder);
            try {
                var postgres = new EmbeddedPostgres(lock);
                postgres.restart();
                return postgres;
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw new DatabaseException("cannot start Postgres in " + folder, e);
        }
    }

    /** The database in a folder, if its server has been started and has not shut down. */
    public static Optional<Database> runningIn(Path folder) throws IOException {
        Path pidFile = folder.resolve("data/postmaster.pid");
        if (!Files.exists(pidFile)) {
            return Optional.empty();
        }
        String port = Files.readAllLines(pidFile, ISO_8859_1).get(3);
        return Optional.of(new Database(new DatabaseUrl(
                "postgres", Files.readString(folder.resolve("password")), "127.0.0.1:" + port + "/counterfoil")));
    }

    /** Deletes a folder that {@link #start} made, first stopping any server that a killed owner left in it. */
    public static void discard(Path folder) throws IOException {
        if (Files.isDirectory(folder.resolve("data"))) {
            try (var lock = FolderLock.take(folder)) {
                new EmbeddedPostgres(lock).stop();
            }
        }
        PrivateFiles.deleteTree(folder);
    }

    /** The database {@code counterfoil}, as the superuser. */
    public Database database() {
        return database("counterfoil");
    }

    public Path log() {
        return folder.resolve("postgres.log");
    }

    /** The server's main process, if it is running. */
    public Optional<ProcessHandle> process() {
        try {
            // After a crash or a reboot the number may be another program's, so its arguments are checked.
            return Files.readAllLines(data.resolve("postmaster.pid"), ISO_8859_1).stream()
                    .limit(1)
                    .filter(line -> line.matches("[0-9]{1,10}"))
                    .flatMap(line -> ProcessHandle.of(Long.parseLong(line)).stream())
                    .filter(process -> process.info()
                            .arguments()
                            .filter(arguments -> List.of(arguments).equals(List.of("-D", data.toString())))
                            .isPresent())
                    .findFirst();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new DatabaseException("cannot tell whether Postgres is running", e);
        }
    }

    /** Stops the server if it is running, and starts it on the same port. */
    public void restart() {
        try {
            stop();
            configure();
            launch();
            createDatabase();
        } catch (IOException | SQLException e) {
            throw new DatabaseException("cannot start Postgres (its log is " + log() + ")", e);
        }
    }

    @Override
    public void close() {
        try (lock) {
            stop();
        } catch (IOException e) {
            throw new DatabaseException("cannot stop Postgres", e);
        }
    }

    /** The data folder gets its name last, so an interrupted first run leaves nothing half made. */
    private void initialise() throws IOException {
        byte[] secret = new byte[24];
        new SecureRandom().nextBytes(secret);
        PrivateFiles.write(
                folder.resolve("password"), HexFormat.of().formatHex(secret).getBytes(UTF_8));
        Path draft = folder.resolve("data.draft");
        PrivateFiles.deleteTree(draft);
        programs.run(
                folder,
                "initdb",
                "--pgdata=" + draft,
                "--username=postgres",
                "--pwfile=password",
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--data-checksums");
        Files.move(draft, data);
    }

    private void configure() throws IOException {
        try (InputStream in = Objects.requireNonNull(EmbeddedPostgres.class.getResourceAsStream("postgresql.conf"))) {
            String settings = new String(in.readAllBytes(), UTF_8) + "port = " + port + "\n";
            PrivateFiles.write(data.resolve("postgresql.conf"), settings.getBytes(UTF_8));
        }
        PrivateFiles.write(data.resolve("pg_hba.conf"), "host all all 127.0.0.1/32 scram-sha-256\n".getBytes(UTF_8));
    }

    private void launch() throws IOException {
        Instant deadline = Instant.now().plus(ORPHANS_LEAVE);
        while (true) {
            Files.deleteIfExists(data.resolve("postmaster.pid"));
            long logged = log().toFile().length();
            try {
                programs.run(folder, "pg_ctl", "start", "-D", data.toString(), "-l", log().toString(), "-t", "600");
                return;
            } catch (IOException e) {
                // Postgres will not start while a killed server's backends hold its memory. They soon notice and leave.
                String said = logSince(logged);
                if (!said.contains("pre-existing shared memory")
                        || Instant.now().isAfter(deadline)) {
                    throw new IOException(said.isEmpty() ? e.getMessage() : said, e);
                }
                LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
            }
        }
    }

    private String logSince(long offset) throws IOException {
        if (!Files.exists(log())) {
            return "";
        }
        try (InputStream in = Files.newInputStream(log())) {
            in.skipNBytes(offset);
            return new String(in.readNBytes(2000), UTF_8).strip();
        }
    }

    private void createDatabase() throws SQLException {
        try (var connection = database("postgres").connect();
                var statement = connection.createStatement()) {
            if (!statement
                    .executeQuery("select from pg_database where datname = 'counterfoil'")
                    .next()) {
                statement.execute("create database counterfoil");
            }
        }
    }

    private void stop() throws IOException {
        if (process().isPresent()) {
            programs.run(folder, "pg_ctl", "stop", "-D", data.toString(), "--mode=fast");
        }
    }

    private Database database(String name) {
        return new Database(new DatabaseUrl("postgres", password, "127.0.0.1:" + port + "/" + name));
    }
}

package dev.counterfoil.acceptance;

import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.testkit.postgres.TestPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The ledger alone, on a Postgres of its own, with records that are written straight into it. */
public final class Ledger implements AutoCloseable {
    public static final String ORIGIN = "test.invalid/log";

    /** Records as the recorder writes them: batches of one size, a millisecond apart, ending at some time. */
    private static final String RECORDS = """
            with made as (
                select n / ? batch, n, overlay(gen_random_uuid()::text placing substr(ledger.first_id(
                    now() - ?::interval - (? - n / ?) * interval '1 millisecond')::text, 1, 13) from 1)::uuid id
                from generate_series(0, ? - 1) n),
            sealed as materialized (
                select *, convert_to(format(
                    '{"id":"%s","kind":"test","version":1,"operator":null,"subject":"s","parts":[],"content":{"n":%s}}', id, n), 'UTF8') body
                from made),
            records as (insert into ledger.gate_record select id, null, 'gate', 'test', 1, 's', null, body from sealed)
            insert into ledger.inbox (writer, ids, digests)
            select 'gate', string_agg(uuid_send(id), '' order by n), string_agg(sha256(body), '' order by n)
            from sealed group by batch order by batch""";

    private final TestPostgres postgres;
    private final Map<String, String> own;

    public Ledger(TestPostgres postgres, Path folder) {
        this.postgres = postgres;
        this.own = settings(folder);
    }

    /** For a new log, whose key is written to the folder. */
    public static Map<String, String> settings(Path folder) {
        try {
            Path key = Files.write(
                    folder.resolve("key.pem"),
                    SigningKey.generate(new SecureRandom()).pem());
            return Map.of(
                    "COUNTERFOIL_LOG_ORIGIN",
                    ORIGIN,
                    "COUNTERFOIL_LOG_KEY_FILE",
                    key.toString(),
                    "COUNTERFOIL_LOG_FOLDER",
                    folder.resolve("mark").toString(),
                    "COUNTERFOIL_ANONYMOUS_RATE",
                    "100000");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public TestPostgres postgres() {
        return postgres;
    }

    /** Starts a replica, and returns at once. */
    public Service start(Map<String, String> settings) {
        var environment = new HashMap<>(own);
        environment.putAll(settings);
        return Service.start(
                "ledger-service",
                settings.getOrDefault("COUNTERFOIL_DATABASE_URL", postgres.url(ServiceRole.LEDGER)),
                "",
                environment);
    }

    public void record(int records, int batch) {
        try (var connection = postgres.connect()) {
            record(connection, records, batch, Duration.ZERO);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void record(Connection connection, int records, int batch, Duration ago) throws SQLException {
        try (var insert = connection.prepareStatement(RECORDS)) {
            insert.setInt(1, batch);
            insert.setString(2, ago.toString());
            insert.setInt(3, records / batch);
            insert.setInt(4, batch);
            insert.setInt(5, records);
            insert.execute();
        }
    }

    /** The served checkpoint, once it has this many entries. */
    public static Checkpoint await(Service service, long size) {
        Client anyone = Client.anonymous(service.url());
        Supplier<Checkpoint> served = () -> Checkpoint.open(
                new Note(anyone.get("/log/checkpoint").body()),
                NoteKey.parseAll(anyone.get("/log/keys").body()));
        service.awaitReady()
                .process()
                .await("a tree of " + size, () -> served.get().size() >= size);
        return served.get();
    }

    @Override
    public void close() {
        postgres.close();
    }
}

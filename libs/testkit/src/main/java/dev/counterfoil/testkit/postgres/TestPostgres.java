package dev.counterfoil.testkit.postgres;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.access.Secret;
import dev.counterfoil.database.Database;
import dev.counterfoil.database.DatabaseUrl;
import dev.counterfoil.database.EmbeddedPostgres;
import dev.counterfoil.database.PrivateFiles;
import dev.counterfoil.database.ServiceRole;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * The product's own embedded Postgres, migrated, in a temporary folder. It is removed on {@link #close}, or when the
 * JVM exits, so a test class may keep one in a static field. A Quarkus test resource returns {@link #config}.
 */
public final class TestPostgres implements AutoCloseable {
    private final Path folder;
    private final EmbeddedPostgres postgres;
    private final Map<ServiceRole, DatabaseUrl> logins = new ConcurrentHashMap<>();
    private boolean closed;

    /** An operator, and a token with the operator role. */
    public record Operator(long id, String name, String token) {}

    private TestPostgres(Path folder) {
        this.folder = folder;
        this.postgres = EmbeddedPostgres.start(folder);
    }

    public static TestPostgres start() {
        try {
            var started = new TestPostgres(Files.createTempDirectory("counterfoil-postgres"));
            Runtime.getRuntime().addShutdownHook(new Thread(started::close));
            started.database().migrate();
            return started;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Database database() {
        return postgres.database();
    }

    /** {@code postgresql://user:password@127.0.0.1:port/counterfoil} for a service's role. */
    public String url(ServiceRole role) {
        return login(role).text();
    }

    public String superuserUrl() {
        return database().owner().text();
    }

    /** The settings that point a service at this database. */
    public Map<String, String> config(ServiceRole role) {
        return Map.of("counterfoil.database.url", url(role));
    }

    /** A new connection as the superuser. */
    public Connection connect() {
        return database().connect();
    }

    public Connection connect(ServiceRole role) throws SQLException {
        return login(role).dataSource().getConnection();
    }

    /** Runs one statement as the superuser, and returns the first column of any rows as text. */
    public List<String> sql(String sql, Object... parameters) {
        try (Connection connection = connect();
                var statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            var column = new ArrayList<String>();
            if (statement.execute()) {
                for (var rows = statement.getResultSet(); rows.next(); ) {
                    column.add(rows.getString(1));
                }
            }
            return column;
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    public String adminToken() {
        return database().createAdminToken("test").text();
    }

    public Operator operator(String name) {
        long id = Long.parseLong(sql("insert into access.operator (name) values (?) returning id", name)
                .get(0));
        return new Operator(id, name, token(Role.OPERATOR, id));
    }

    /** A further token of an operator, with the operator or the auditor role. */
    public String token(Role role, long operatorId) {
        Secret secret = Secret.generate(role, new SecureRandom());
        sql(
                "insert into access.token (hash, role, operator_id) values (?, ?, ?)",
                secret.hash(),
                role.name().toLowerCase(Locale.ROOT),
                operatorId);
        return secret.text();
    }

    /** Sends SIGKILL to the server and to each of its backends. */
    public void kill() {
        ProcessHandle server = postgres.process().orElseThrow();
        List<ProcessHandle> backends = server.descendants().toList();
        server.destroyForcibly();
        backends.forEach(ProcessHandle::destroyForcibly);
        while (postgres.process().isPresent()) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
    }

    /** Starts again at the same URLs, after {@link #kill} or while running. */
    public void restart() {
        postgres.restart();
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        postgres.close();
        try {
            PrivateFiles.deleteTree(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private DatabaseUrl login(ServiceRole role) {
        return logins.computeIfAbsent(role, database()::allowLogin);
    }
}

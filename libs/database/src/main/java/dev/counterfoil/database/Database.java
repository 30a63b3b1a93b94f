package dev.counterfoil.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.access.Secret;
import dev.counterfoil.core.value.Hashes;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.postgresql.PGConnection;

/** Counterfoil's database as its owner sees it. No service is given this much power. */
public record Database(DatabaseUrl owner) {
    // A field, because a logger that nothing refers to forgets its level.
    private static final Logger FLYWAY_LOG = Logger.getLogger("org.flywaydb");

    /** Applies the migrations that are missing and returns how many. Safe to repeat, and to run twice at once. */
    public int migrate() {
        FLYWAY_LOG.setLevel(Level.WARNING);
        try {
            connect().close(); // Flyway's account of a refused connection runs to a dozen lines.
            return Flyway.configure(Database.class.getClassLoader())
                    .dataSource(owner.dataSource())
                    .failOnMissingLocations(true)
                    .validateMigrationNaming(true)
                    .load()
                    .migrate()
                    .migrationsExecuted;
        } catch (FlywayException | SQLException e) {
            throw new DatabaseException("cannot migrate " + owner, e);
        }
    }

    /** Lets a role log in. Only the password's SCRAM verifier is sent, so the server's log cannot hold it. */
    public DatabaseUrl allowLogin(ServiceRole role, String password) {
        try (Connection connection = connect();
                var statement = connection.createStatement()) {
            connection
                    .unwrap(PGConnection.class)
                    .alterUserPassword(role.sqlName(), password.toCharArray(), "scram-sha-256");
            statement.execute("alter role " + role.sqlName() + " login");
            return new DatabaseUrl(role.sqlName(), password, owner.location());
        } catch (SQLException e) {
            throw new DatabaseException("cannot give " + role.sqlName() + " its password", e);
        }
    }

    /** Lets a role log in with a password derived from the owner's, so that all who do this agree on it. */
    public DatabaseUrl allowLogin(ServiceRole role) {
        byte[] derived = Hashes.sha256((role.sqlName() + ":" + owner.password()).getBytes(UTF_8));
        return allowLogin(role, HexFormat.of().formatHex(derived));
    }

    /** Makes an admin token without needing one: this is where the first comes from. */
    public Secret createAdminToken(String label) {
        Secret secret = Secret.generate(Role.ADMIN, new SecureRandom());
        try (Connection connection = connect();
                var insert = connection.prepareStatement(
                        "insert into access.token (hash, role, label) values (?, 'admin', ?)")) {
            insert.setBytes(1, secret.hash());
            insert.setString(2, label);
            insert.executeUpdate();
            return secret;
        } catch (SQLException e) {
            throw new DatabaseException("cannot store a token in " + owner + " (has it been migrated?)", e);
        }
    }

    /** Whether this database ever issued the token, revoked or not. */
    public boolean issued(Secret token) {
        try (Connection connection = connect();
                var select = connection.prepareStatement("select from access.token where hash = ?")) {
            select.setBytes(1, token.hash());
            return select.executeQuery().next();
        } catch (SQLException e) {
            throw new DatabaseException("cannot read the tokens in " + owner, e);
        }
    }

    public Connection connect() {
        try {
            return owner.dataSource().getConnection();
        } catch (SQLException e) {
            throw new DatabaseException("cannot connect to " + owner, e);
        }
    }
}

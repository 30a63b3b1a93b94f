package dev.counterfoil.acceptance.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.database.DatabaseUrl;
import dev.counterfoil.testkit.postgres.TestPostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** What the ledger's tests share. */
final class Logs {
    static final Map<String, String> QUICK = Map.of("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");

    private Logs() {}

    /** Runs the command against a server, as a caller with this token, and waits for its end. */
    static Child run(Path data, String url, String token, Map<String, String> more, Object... words) {
        var environment = new HashMap<>(
                Map.of("COUNTERFOIL_DATA", data.toString(), "COUNTERFOIL_URL", url, "COUNTERFOIL_TOKEN", token));
        environment.putAll(more);
        Child command = Product.command(
                environment, Stream.of(words).map(Object::toString).toArray(String[]::new));
        command.exitCode();
        return command;
    }

    static void assertEnds(Child command, int exitCode, String... said) {
        assertThat(command.exitCode()).as(command.toString()).isEqualTo(exitCode);
        for (String words : said) {
            assertThat(command.out() + command.err()).contains(words);
        }
    }

    /** A copy of the database as it is now, which is what a restored backup is. Nothing may be connected. */
    static void backUp(TestPostgres postgres, String from, String name) throws SQLException {
        try (var admin = connect(postgres, "postgres");
                var sql = admin.createStatement()) {
            sql.execute("select pg_terminate_backend(pid) from pg_stat_activity where datname = '" + from + "'");
            sql.execute("create database " + name + " template " + from);
        }
    }

    static Connection connect(TestPostgres postgres, String database) throws SQLException {
        return DatabaseUrl.parse(at(postgres.superuserUrl(), database))
                .dataSource()
                .getConnection();
    }

    static String at(String url, String database) {
        return url.substring(0, url.lastIndexOf('/') + 1) + database;
    }

    static String nameOf(TestPostgres postgres) {
        return postgres.sql("select current_database()").get(0);
    }
}

package dev.counterfoil.bench;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.testkit.postgres.TestPostgres;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** The packaged indexer on a {@link MockNode}. It contacts no URL that the chain names. */
final class Indexing {
    private Indexing() {}

    static Child start(TestPostgres postgres, MockNode node, List<String> jvmFlags, String... options) {
        var command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(jvmFlags);
        command.addAll(List.of(
                "-jar",
                Product.home()
                        .resolve("indexer/target/quarkus-app/quarkus-run.jar")
                        .toString()));
        command.addAll(List.of(options));
        return Child.start(
                "indexer",
                Map.of(
                        "COUNTERFOIL_DATABASE_URL", postgres.url(ServiceRole.INDEXER),
                        "COUNTERFOIL_RPC", "8453=" + node.url(),
                        "COUNTERFOIL_CHAINS_BASE_ID", "8453",
                        "COUNTERFOIL_CHAINS_BASE_REGISTRY_BLOCK", "0",
                        "COUNTERFOIL_OUTBOUND_REACH", "none",
                        "QUARKUS_HTTP_PORT", "0"),
                command);
    }

    /** Waits until a query gives true, asking on one connection so that asking costs next to nothing. */
    static Instant await(Child process, TestPostgres postgres, String condition, Duration every) throws SQLException {
        try (var connection = postgres.connect();
                var query = connection.prepareStatement(condition)) {
            while (true) {
                boolean alive = process.handle().isAlive();
                try (var rows = query.executeQuery()) {
                    if (rows.next() && rows.getBoolean(1)) {
                        return Instant.now();
                    }
                }
                if (!alive) {
                    throw new IllegalStateException("it ended before its work was done: " + process);
                }
                LockSupport.parkNanos(every.toNanos());
            }
        }
    }

    static void requireRows(TestPostgres postgres, String count, long expected) {
        long found = Long.parseLong(postgres.sql(count).get(0));
        if (found != expected) {
            throw new IllegalStateException(count + " gave " + found + ", and not " + expected);
        }
    }
}

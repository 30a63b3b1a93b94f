package dev.counterfoil.bench;

import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.acceptance.Serve;
import dev.counterfoil.testkit.postgres.TestPostgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** {@code counterfoil serve} as a user runs it, on a Postgres that is checked to be durable. */
record Rig(Path folder, TestPostgres postgres, Serve serve) implements AutoCloseable {
    static Rig start(URI node, String... options) throws IOException {
        Path folder =
                Files.createTempDirectory(Files.createDirectories(Product.home().resolve("bench/target")), "run-");
        var postgres = durablePostgres();
        try {
            return new Rig(
                    folder,
                    postgres,
                    Serve.start(
                            folder.resolve("data"),
                            node.toString(),
                            Stream.concat(Stream.of("--database", postgres.superuserUrl()), Stream.of(options))
                                    .toArray(String[]::new)));
        } catch (IOException | RuntimeException e) {
            postgres.close();
            throw e;
        }
    }

    static TestPostgres durablePostgres() {
        var postgres = TestPostgres.start();
        List<String> lax = postgres.sql(
                "select name from pg_settings where name in ('fsync', 'synchronous_commit', 'full_page_writes') and setting <> 'on'");
        if (!lax.isEmpty()) {
            postgres.close();
            throw new IllegalStateException("Postgres is not durable: " + lax);
        }
        return postgres;
    }

    Client operator() {
        return serve.operator();
    }

    long number(String sql) {
        return Long.parseLong(postgres.sql(sql).get(0));
    }

    @Override
    public void close() {
        serve.close();
        postgres.close();
    }
}

package dev.counterfoil.acceptance;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One packaged service in a process of its own, on a free loopback port. */
public record Service(Child process, String url) implements AutoCloseable {
    /**
     * Starts a module such as {@code gate-service}, and returns at once, so that several can start together.
     *
     * @param settings further environment variables; {@code JDK_JAVA_OPTIONS} sets the JVM's flags
     */
    public static Service start(String module, String databaseUrl, String rpc, Map<String, String> settings) {
        var environment = new HashMap<>(settings);
        String port = environment.computeIfAbsent("QUARKUS_HTTP_PORT", unset -> Integer.toString(Product.freePort()));
        environment.put("COUNTERFOIL_DATABASE_URL", databaseUrl);
        environment.put("COUNTERFOIL_RPC", rpc);

        var command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-jar",
                Product.home()
                        .resolve(module + "/target/quarkus-app/quarkus-run.jar")
                        .toString());
        return new Service(Child.start(module, environment, command), "http://127.0.0.1:" + port);
    }

    public Service awaitReady() {
        process.await("readiness", () -> {
            try {
                return Client.anonymous(url).get("/q/health/ready").status() == 200;
            } catch (UncheckedIOException notListening) {
                return false;
            }
        });
        return this;
    }

    public Client as(String token) {
        return new Client(url, token);
    }

    @Override
    public void close() {
        process.close();
    }
}

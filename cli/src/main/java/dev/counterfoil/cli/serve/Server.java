package dev.counterfoil.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.cli.client.Http;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.database.DatabaseUrl;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The standalone server or the signer as a child process. Its settings, which hold secrets, travel in its environment. */
public final class Server implements AutoCloseable {
    /** For a small heap of short-lived objects. Huge pages are known only on Linux. A user's own flags replace these. */
    private static final String JVM_TUNING =
            "-XX:+UseParallelGC -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages";

    private static final Duration STARTUP = Duration.ofMinutes(3);
    private static final Duration SHUTDOWN = Duration.ofSeconds(20);
    private static final Pattern THROWN =
            Pattern.compile("(?m)(?:(?:^Caused by|^|: )[: ]*[\\w.$]+\\.[A-Z][\\w$]+|ERROR Not finished): (.+)$");

    /** What can be run, and the beginnings of the variables that it must not inherit. */
    public enum Program {
        SERVER("standalone", "SIGNER_"),
        SIGNER("signer-service", "PASS_|PROXY_|LOG_|SMTP_|ANCHOR_");

        private final String module;
        private final String withheld;

        Program(String module, String withheld) {
            this.module = module;
            this.withheld = withheld;
        }

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Process process;
    private final Path log;
    private final long logStart;

    private Server(Program program, Path folder, Map<String, String> own, Map<String, String> settings)
            throws IOException {
        Path jar = Path.of(
                        System.getProperty("counterfoil.home", "."),
                        program.module + "/target/quarkus-app/quarkus-run.jar")
                .toAbsolutePath();
        if (!Files.exists(jar)) {
            throw new Failure(jar + " is missing; ./counterfoil builds it");
        }
        log = folder.resolve(program.word() + ".log");
        logStart = log.toFile().length();
        var builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+ExitOnOutOfMemoryError",
                        "-jar",
                        jar.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches(
                        "COUNTERFOIL_(URL|TOKEN|DATA|SIGNER_URL|\\w+_PASSWORD|(" + program.withheld + ").*)"));
        // The server shares this machine with Postgres. More event loops than half its cores only wait on each other.
        builder.environment()
                .putIfAbsent(
                        "QUARKUS_VERTX_EVENT_LOOPS_POOL_SIZE",
                        Integer.toString(Math.max(1, Runtime.getRuntime().availableProcessors() / 2)));
        builder.environment().putIfAbsent("JDK_JAVA_OPTIONS", JVM_TUNING);
        builder.environment().putAll(settings);
        builder.environment().putAll(own);
        process = builder.start();
    }

    /** Starts it, logging to the folder. What is returned waits until it answers, so that several can start together. */
    public static Runnable start(
            Program program,
            Supervisor supervisor,
            Path folder,
            Listener listener,
            DatabaseUrl database,
            Map<String, String> settings) {
        var own = Map.of(
                "COUNTERFOIL_DATABASE_URL",
                database.text(),
                "COUNTERFOIL_PORTAL_API_URL",
                listener.url(),
                "QUARKUS_HTTP_HOST",
                listener.host().getHostAddress(),
                "QUARKUS_HTTP_PORT",
                Integer.toString(listener.port()),
                "COUNTERFOIL_WORK_EXIT_WITH_PARENT",
                "true");
        Server server = supervisor
                .start(() -> new Server(program, folder, own, settings))
                .join();
        return () -> awaitAnswer("the " + program.word(), server, supervisor, listener);
    }

    private static void awaitAnswer(String name, Server server, Supervisor supervisor, Listener listener) {
        Instant deadline = Instant.now().plus(STARTUP);
        supervisor.await(() -> {
            if (!server.process.isAlive()) {
                throw new Failure(name + " did not start: " + server.lastComplaint() + "\nIts log is " + server.log);
            } else if (Instant.now().isAfter(deadline)) {
                throw new Failure(name + " is still not answering; its log is " + server.log);
            }
            return answers(listener);
        });
        supervisor.watch(
                server.process::isAlive,
                () -> name + " died with exit code " + server.process.exitValue() + "; its log is " + server.log);
    }

    /** Has the server index all that is due, with no listener, and returns once it has ended. */
    public static void runOnce(Supervisor supervisor, Path folder, DatabaseUrl database, Map<String, String> settings) {
        var own = Map.of(
                "COUNTERFOIL_DATABASE_URL", database.text(),
                "COUNTERFOIL_WORK_ONCE", "true",
                "QUARKUS_HTTP_HOST_ENABLED", "false",
                "COUNTERFOIL_WORK_EXIT_WITH_PARENT", "true");
        Server server = supervisor
                .start(() -> new Server(Program.SERVER, folder, own, settings))
                .join();
        supervisor.await(() -> !server.process.isAlive());
        if (server.process.exitValue() != 0) {
            throw new Failure("the index is not up to date: " + server.lastComplaint() + "\nThe log is " + server.log);
        }
    }

    private static boolean answers(Listener listener) {
        var request = HttpRequest.newBuilder(URI.create(listener.url() + "/q/health/live"))
                .timeout(Duration.ofSeconds(5));
        try {
            return Http.send(request.build()).statusCode() == 200;
        } catch (IOException e) {
            return false;
        }
    }

    /** The root cause of a failed run is the last exception or complaint in its log. */
    private String lastComplaint() {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(logStart);
            String written = new String(in.readAllBytes(), UTF_8);
            List<String> causes = THROWN.matcher(written)
                    .results()
                    .map(found -> found.group(1))
                    .toList();
            return causes.isEmpty() ? written.strip() : causes.get(causes.size() - 1);
        } catch (IOException e) {
            return "its log cannot be read";
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, SHUTDOWN.toSeconds(), TimeUnit.SECONDS)
                .join();
        process.destroyForcibly().onExit().join();
    }
}

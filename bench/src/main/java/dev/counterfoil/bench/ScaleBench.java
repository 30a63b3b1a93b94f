package dev.counterfoil.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Client;
import dev.counterfoil.acceptance.Service;
import dev.counterfoil.database.ServiceRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** A census of a large chain under a small heap, and the status page while and after it is taken. */
final class ScaleBench {
    private static final Pattern AFTER_COLLECTION = Pattern.compile("Pause (?:Young|Full).*->(\\d+)M\\(");

    private static final List<List<String>> STAGES = List.of(
            List.of("The registries are read", "select backfilled from chain.registry_state"),
            List.of("and found without a gap", "select complete from chain.registry_state"),
            List.of("Every wallet's transfers are read", "select bool_and(from_block = 0) from chain.scan"));

    private ScaleBench() {}

    /** At 100 percent there are 400,000 agents, a million feedbacks and ten million transfers. */
    static String run(int percent) throws IOException, SQLException {
        var chain = new MadeUpChain(4000 * percent, 10_000 * percent, 100_000 * percent, 5000 * percent);
        Path collections = Files.createTempFile("counterfoil-gc", ".log");
        var report = new StringBuilder("| Stage | After |\n|---|--:|\n");
        try (var node = new MockNode(chain, true, false);
                var postgres = Rig.durablePostgres();
                var status = Service.start("status-service", postgres.url(ServiceRole.STATUS), node.url(), Map.of())
                        .awaitReady()) {
            Instant started = Instant.now();
            List<String> flags =
                    List.of("-Xmx512m", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError", "-Xlog:gc:file=" + collections);
            String busy;
            try (Child indexer = Indexing.start(postgres, node, flags, "--census", "--once")) {
                for (List<String> stage : STAGES) {
                    report.append(reached(
                            stage.get(0),
                            started,
                            Indexing.await(indexer, postgres, stage.get(1), Duration.ofSeconds(1))));
                }
                busy = pages(status, "while it works");
                indexer.handle().onExit().join();
                if (indexer.exitCode() != 0) {
                    throw new IllegalStateException("the indexer failed: " + indexer);
                }
            }
            report.append(reached(
                    "All is read twice, claims are judged, records probed and levels given", started, Instant.now()));
            Indexing.requireRows(postgres, "select count(*) from chain.registration", chain.agents());
            Indexing.requireRows(postgres, "select count(*) from chain.feedback", chain.feedbacks());
            Indexing.requireRows(postgres, "select count(*) from chain.transfer", chain.transfers());
            long heap = AFTER_COLLECTION
                    .matcher(Files.readString(collections))
                    .results()
                    .mapToLong(found -> Long.parseLong(found.group(1)))
                    .max()
                    .orElseThrow();
            return report
                    + "\nMost heap in use after a collection: %d MB. RPC calls: %,d. Database: %s.%n%n"
                            .formatted(
                                    heap,
                                    node.calls(),
                                    postgres.sql("select pg_size_pretty(pg_database_size(current_database()))")
                                            .get(0))
                    + "| Page | Indexer | First | p50 | p99 | Slowest | Oldest figure |\n|---|---|--:|--:|--:|--:|--:|\n"
                    + busy + pages(status, "finished");
        } finally {
            Files.delete(collections);
        }
    }

    private static String reached(String stage, Instant started, Instant at) {
        String line =
                "| %s | %d s |%n".formatted(stage, Duration.between(started, at).toSeconds());
        System.err.print(line);
        return line;
    }

    /** Three requests a second for each page, which is within what an anonymous caller may send. */
    private static String pages(Service status, String when) {
        Client client = Client.anonymous(status.url());
        Map<String, List<Long>> micros = new LinkedHashMap<>();
        for (int i = 0; i < 100; i++) {
            for (String path : List.of("/status", "/api/status")) {
                long started = System.nanoTime();
                Client.Answer answer = client.get(path);
                micros.computeIfAbsent(path, first -> new ArrayList<>()).add((System.nanoTime() - started) / 1000);
                if (answer.status() != 200) {
                    throw new IllegalStateException(path + " answered " + answer.status());
                }
                LockSupport.parkNanos(Duration.ofMillis(160).toNanos());
            }
        }
        JsonNode figures = client.get("/api/status").json().path("figures");
        Instant oldest = figures.valueStream()
                .filter(figure -> figure.hasNonNull("measured_at"))
                .map(figure -> Instant.parse(figure.path("measured_at").asText()))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        var lines = new StringBuilder();
        micros.forEach((path, times) -> {
            List<Long> sorted = times.stream().sorted().toList();
            lines.append(String.format(
                    Locale.ROOT,
                    "| `%s` | %s | %.0f ms | %.1f ms | %.0f ms | %.0f ms | %d s |%n",
                    path,
                    when,
                    times.get(0) / 1000.0,
                    sorted.get(49) / 1000.0,
                    sorted.get(98) / 1000.0,
                    sorted.get(99) / 1000.0,
                    Duration.between(oldest, Instant.now()).toSeconds()));
        });
        System.err.print(lines);
        return lines.toString();
    }
}

package dev.counterfoil.bench;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.testkit.postgres.TestPostgres;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.BiConsumer;

/** Backfill beside Ponder and beside a plain bulk insert, on one mock node. docs/performance.md has the method. */
final class BackfillBench {
    private static final Duration GLANCE = Duration.ofMillis(20);

    /**
     * What is indexed.
     *
     * @param contract whose logs start the clock
     * @param done true once ours has committed them all
     * @param tables ours that they fill
     */
    private record Workload(String name, MadeUpChain chain, String contract, String done, List<String> tables) {
        boolean ofTransfers() {
            return contract.equals(MadeUpChain.USDC);
        }

        long logs() {
            return ofTransfers() ? chain.transfers() : chain.registryLogs();
        }
    }

    /** From the first call for the logs, and from the start of the process, until they were all committed. */
    private record Run(Duration time, Duration sinceStart, long calls) {}

    private BackfillBench() {}

    static String run(int logs, int rounds, int peerRounds) throws IOException, SQLException {
        var table = new StringBuilder("""
                | Work | By | Logs a second | Range | Seconds | With start-up | RPC calls | Counterfoil's rate to this |
                |---|---|--:|--:|--:|--:|--:|--:|
                """);
        for (Workload work : List.of(
                new Workload(
                        "transfers",
                        new MadeUpChain(logs / 100, 0, logs, logs / 20),
                        MadeUpChain.USDC,
                        "select bool_and(from_block = 0) from chain.scan",
                        List.of("chain.transfer")),
                new Workload(
                        "registry logs",
                        new MadeUpChain(logs / 10, logs - 3 * (logs / 10), 0, logs / 25),
                        MadeUpChain.IDENTITY,
                        "select backfilled from chain.registry_state",
                        List.of("chain.registry_event", "chain.registration", "chain.binding", "chain.feedback")))) {
            try (var node = new MockNode(work.chain(), true, true)) {
                table.append(compare(work, node, rounds, peerRounds));
            }
        }
        return table.toString();
    }

    private static String compare(Workload work, MockNode node, int rounds, int peerRounds)
            throws IOException, SQLException {
        Map<String, List<Run>> runs = new LinkedHashMap<>();
        BiConsumer<String, Run> note = (who, run) -> {
            System.err.println(work.name() + ", " + who + ": " + run);
            runs.computeIfAbsent(who, first -> new ArrayList<>()).add(run);
        };
        for (int round = 0; round < rounds; round++) {
            try (var postgres = Rig.durablePostgres()) {
                note.accept("Counterfoil", ours(work, node, postgres));
                BulkInsert bulk = BulkInsert.of(postgres, work.tables());
                note.accept("COPY of the same rows", new Run(bulk.byCopy(), Duration.ZERO, 0));
                note.accept("INSERT of the same rows", new Run(bulk.byInsert(), Duration.ZERO, 0));
                if (round < peerRounds) {
                    note.accept("Ponder", peer(work, node, postgres));
                }
            }
        }
        Duration own = median(runs.getOrDefault("Counterfoil", List.of())).time();
        var lines = new StringBuilder();
        runs.forEach((who, all) -> lines.append(line(work, who, all, own)));
        return lines.toString();
    }

    /** The calls are those of the whole run, second reading included. */
    private static Run ours(Workload work, MockNode node, TestPostgres postgres) throws SQLException {
        node.resetCounts();
        Instant started = Instant.now();
        String[] options = work.ofTransfers() ? new String[] {"--once", "--census"} : new String[] {"--once"};
        try (Child indexer = Indexing.start(postgres, node, List.of("-Xmx512m", "-XX:+UseParallelGC"), options)) {
            Instant done = Indexing.await(indexer, postgres, work.done(), GLANCE);
            if (indexer.exitCode() != 0) {
                throw new IllegalStateException("the indexer failed: " + indexer);
            }
            Indexing.requireRows(
                    postgres,
                    work.ofTransfers()
                            ? "select count(*) from chain.transfer"
                            : "select (select count(*) from chain.registry_event) + count(*) from chain.feedback",
                    work.logs());
            return new Run(
                    Duration.between(node.firstAsked(work.contract()), done),
                    Duration.between(started, done),
                    node.calls());
        }
    }

    private static Run peer(Workload work, MockNode node, TestPostgres postgres) throws SQLException {
        node.resetCounts();
        Instant started = Instant.now();
        try (Child ponder = Ponder.start(postgres, node, work.chain(), work.ofTransfers())) {
            String table = work.ofTransfers() ? "transfer" : "feedback";
            Indexing.await(ponder, postgres, "select to_regclass('peer." + table + "') is not null", GLANCE);
            long rows =
                    work.ofTransfers() ? work.chain().transfers() : work.chain().feedbacks();
            Instant done = Indexing.await(
                    ponder, postgres, "select count(*) = " + rows + " from peer." + table, GLANCE.multipliedBy(20));
            String own = "select block, log_index, encode(tx_hash, 'hex'), %s from chain."
                            .formatted(work.ofTransfers() ? "units" : "value")
                    + table;
            Indexing.requireRows(
                    postgres,
                    "select count(*) from (%s except select block, log_index, substr(tx_hash, 3), value from peer.%s) unmatched"
                            .formatted(own, table),
                    0);
            return new Run(
                    Duration.between(node.firstAsked(work.contract()), done),
                    Duration.between(started, done),
                    node.calls());
        }
    }

    private static Run median(List<Run> runs) {
        return runs.stream().sorted(Comparator.comparing(Run::time)).toList().get(runs.size() / 2);
    }

    private static String line(Workload work, String who, List<Run> runs, Duration own) {
        Run run = median(runs);
        LongSummaryStatistics rates = runs.stream()
                .mapToLong(each -> work.logs() * 1000 / each.time().toMillis())
                .summaryStatistics();
        return String.format(
                Locale.ROOT,
                "| %,d %s | %s | %,d | %,d to %,d | %.1f | %s | %s | %.2fx |%n",
                work.logs(),
                work.name(),
                who,
                work.logs() * 1000 / run.time().toMillis(),
                rates.getMin(),
                rates.getMax(),
                run.time().toMillis() / 1000.0,
                run.calls() == 0
                        ? ""
                        : String.format(Locale.ROOT, "%.1f", run.sinceStart().toMillis() / 1000.0),
                run.calls() == 0 ? "" : String.format(Locale.ROOT, "%,d", run.calls()),
                (double) run.time().toNanos() / (double) own.toNanos());
    }
}

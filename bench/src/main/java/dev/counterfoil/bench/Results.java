package dev.counterfoil.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Runs of wrk, by what they timed. */
final class Results {
    private final Map<String, List<Wrk>> runs = new LinkedHashMap<>();

    void note(String work, Wrk run) {
        System.err.printf("%-40s %,7d /s, p99 %.1f ms%n", work, run.perSecond(), run.p99() / 1000.0);
        runs.computeIfAbsent(work, unused -> new ArrayList<>()).add(run);
    }

    void clear() {
        runs.clear();
    }

    /** Medians, and a ratio to each peer under its heading. */
    String table(Map<String, String> peers) {
        var sorted = new TreeMap<>(peers);
        var table =
                new StringBuilder("| Work | Answers a second | Range | p50 | p99 | Bytes an answer | %s |\n|---|%s\n"
                        .formatted(String.join(" | ", sorted.keySet()), "--:|".repeat(5 + peers.size())));
        runs.forEach((work, own) -> {
            var rates = own.stream().mapToLong(Wrk::perSecond).summaryStatistics();
            long rate = median(work, Wrk::perSecond);
            table.append("| %s | %,d | %,d to %,d | %.1f ms | %.1f ms | %,d |"
                    .formatted(
                            work,
                            rate,
                            rates.getMin(),
                            rates.getMax(),
                            median(work, Wrk::p50) / 1000.0,
                            median(work, Wrk::p99) / 1000.0,
                            median(work, run -> run.bytes() / run.requests())));
            sorted.values()
                    .forEach(peer -> table.append(" %.2fx |".formatted((double) rate / median(peer, Wrk::perSecond))));
            table.append('\n');
        });
        return table.toString();
    }

    private long median(String work, ToLongFunction<Wrk> figure) {
        long[] figures = runs.getOrDefault(work, List.of()).stream()
                .mapToLong(figure)
                .sorted()
                .toArray();
        return figures[figures.length / 2];
    }
}

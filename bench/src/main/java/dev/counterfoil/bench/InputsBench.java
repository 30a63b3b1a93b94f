package dev.counterfoil.bench;

import dev.counterfoil.acceptance.Product;
import dev.counterfoil.core.inputs.Bounds;
import java.io.BufferedWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;

/** Times {@code ./counterfoil inputs} from its start to its exit, with the whole table written to a file. */
final class InputsBench {
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");
    private static final int BLOCK = 4;
    private static final int REFUSED = 2;

    private enum Shape {
        WIDE("1,000 sources a signal", 1000, false),
        TIMED("The same with observed_at", 1000, true),
        ONE("One signal, every row another source", Integer.MAX_VALUE, false),
        NARROW("3 sources a signal", 3, false),
        SINGLE("Every row another signal", 1, false);

        final String label;
        final int sources;
        final boolean timed;

        Shape(String label, int sources, boolean timed) {
            this.label = label;
            this.sources = sources;
            this.timed = timed;
        }
    }

    private final Path rows;
    private final Path printed;
    private final int rounds;

    private InputsBench(Path folder, int rounds) {
        this.rows = folder.resolve("rows.csv");
        this.printed = folder.resolve("printed.txt");
        this.rounds = rounds;
    }

    static String run(int most, int rounds) throws IOException {
        Path folder = Files.createDirectories(Product.home().resolve("bench/target/inputs"));
        var bench = new InputsBench(folder, rounds);
        try {
            return bench.measure(most);
        } finally {
            Files.deleteIfExists(bench.rows);
            Files.deleteIfExists(bench.printed);
        }
    }

    private String measure(int most) throws IOException {
        var table = new StringBuilder(
                "| Bundle | No rows | %,d rows | %,d rows | Ratio | Ratio less start-up |\n|---|--:|--:|--:|--:|--:|\n"
                        .formatted(most / 10, most));
        double none = judged(Shape.WIDE, 0);
        for (Shape shape : Shape.values()) {
            System.err.println(shape.label);
            double tenth = judged(shape, most / 10);
            double all = judged(shape, most);
            table.append("| %s | %.2f s | %.2f s | %.2f s | %.1f | %.1f |\n"
                    .formatted(shape.label, none, tenth, all, all / tenth, (all - none) / (tenth - none)));
        }
        write(Shape.WIDE, Bounds.OFFLINE.rows() + 1000);
        return table + "\nA file past the limit of rows is refused in %.2f s.".formatted(median(REFUSED));
    }

    /** The run stops unless every row's fate was printed, and as many are stale as were written so. */
    private double judged(Shape shape, int count) throws IOException {
        int stale = write(shape, count);
        double seconds = median(BLOCK);
        if (printedWith(" stale") != stale || printedWith(" accepted") + printedWith(" deviant") != count - stale) {
            throw new IllegalStateException("the table does not give each row's fate: " + shape.label);
        }
        return seconds;
    }

    private long printedWith(String status) throws IOException {
        try (Stream<String> lines = Files.lines(printed)) {
            return lines.filter(line -> line.endsWith(status)).count();
        }
    }

    /** Gives the number of stale rows. */
    private int write(Shape shape, int count) throws IOException {
        var random = new Random(1);
        int stale = 0;
        try (BufferedWriter out = Files.newBufferedWriter(rows)) {
            out.write("signal,source,value," + (shape.timed ? "observed_at" : "age_seconds")
                    + ",max_age_seconds,tolerance_pct,quorum\n");
            for (int row = 0; row < count; row++) {
                int age = random.nextInt(67);
                stale += age > 60 ? 1 : 0;
                out.write("signal-" + row / shape.sources + ",source-" + row % shape.sources + ","
                        + BigDecimal.valueOf(346_000 + random.nextInt(8000), 2) + ","
                        + (shape.timed ? NOW.minusSeconds(age) : age) + ",60,1,2\n");
            }
        }
        return stale;
    }

    /** An absent signal is required, so that every bundle that can be read ends in a block. */
    private double median(int exitCode) throws IOException {
        var command = new ProcessBuilder(
                        Product.home().resolve("counterfoil").toString(),
                        "inputs",
                        rows.toString(),
                        "--at",
                        NOW.toString(),
                        "--require",
                        "absent")
                .redirectErrorStream(true)
                .redirectOutput(printed.toFile());
        double[] seconds = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            long start = System.nanoTime();
            int exited = command.start().onExit().join().exitValue();
            seconds[round] = (System.nanoTime() - start) / 1e9;
            if (exited != exitCode) {
                throw new IllegalStateException("the command exited with " + exited + ", and not " + exitCode);
            }
        }
        Arrays.sort(seconds);
        return seconds[rounds / 2];
    }
}

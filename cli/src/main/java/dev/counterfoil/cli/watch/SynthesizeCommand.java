package dev.counterfoil.cli.watch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.counterfoil.core.evaluation.Synthetic;
import dev.counterfoil.core.value.InvalidInput;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "synthesize", description = "Print invented histories of honest agents, as a CSV for evaluate.")
final class SynthesizeCommand implements Runnable {
    private static final int MOST_AGENTS = 100_000;
    private static final int MOST_DAYS = 1_095;

    @Option(names = "--seed", paramLabel = "N", description = "The same seed gives the same file. Default: 1.")
    long seed = 1;

    @Option(names = "--agents", paramLabel = "N", description = "Default: 60.")
    int agents = 60;

    @Option(names = "--days", paramLabel = "N", description = "The length of each history. Default: 365.")
    int days = 365;

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            description =
                    "Of the agents, which take the kinds in turn, print only those of this one: ${COMPLETION-CANDIDATES}.")
    List<Synthetic.Kind> only = new ArrayList<>();

    @Override
    public void run() {
        within("--agents", agents, MOST_AGENTS);
        within("--days", days, MOST_DAYS);

        var out = new PrintWriter(System.out, false, US_ASCII);
        out.println(Synthetic.HEADER);
        for (int number = 0; number < agents && !System.out.checkError(); number++) {

            if (only.isEmpty() || only.contains(Synthetic.Kind.of(number))) {
                new Synthetic(seed, number, days).rows().forEach(out::println);
            }
        }
        out.flush();
    }

    private static void within(String option, int value, int most) {
        if (value < 1 || value > most) {
            throw new InvalidInput("expected 1 to " + most).in(option);
        }
    }
}

package dev.counterfoil.cli.inputs;

import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.inputs.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** Prints a result for a person: a table of fates under each signal, and the decision last, where it stays in view. */
final class Report {
    private static final int FLUSH_AT = 1 << 15;

    /** By their length, up to that of the longest number. */
    private static final String[] SPACES =
            IntStream.range(0, 170).mapToObj(" "::repeat).toArray(String[]::new);

    /** The columns line up within this many rows, so that a long table need not be held to be measured. */
    private static final int PAGE = 1000;

    private final StringBuilder text = new StringBuilder();

    private int sourceWidth;
    private int valueWidth;
    private int ageWidth;

    void print(Result result) {
        for (Result.SignalResult signal : result.signals()) {
            heading(signal);
            table(signal.observations());
            text.append('\n');
        }
        text.append(result.decision()).append("  ").append(result.reason());
        Instant until = result.freshUntil();
        if (until != null) {
            text.append(" Fresh for ")
                    .append(Duration.between(result.evaluatedAt(), until).toSeconds())
                    .append(" s more.");
        }
        Terminal.sayVetted(text.append('\n'));
    }

    private void heading(Result.SignalResult signal) {
        text.append(signal.signal());
        if (signal.passes()) {
            text.append("  passes: ")
                    .append(signal.accepted())
                    .append(" accepted, quorum ")
                    .append(signal.quorum());
        } else {
            text.append("  FAILS: ").append(signal.reason());
        }
        if (!signal.observations().isEmpty()) {
            text.append("\n  ");
            if (signal.center() != null) {
                text.append("centre ").append(signal.center());
                text.append(", band ").append(signal.low()).append(" to ").append(signal.high());
                text.append(" (").append(signal.tolerancePct()).append("%), ");
            }
            text.append("maximum age ").append(signal.maxAgeSeconds()).append(" s");
        }
        text.append('\n');
    }

    private void table(List<Result.Fate> fates) {
        sourceWidth = "source".length();
        valueWidth = "value".length();
        ageWidth = "age (s)".length();
        for (int start = 0; start < fates.size(); start += PAGE) {
            var page = new Result.Fate[Math.min(PAGE, fates.size() - start)];
            for (int i = 0; i < page.length; i++) {
                page[i] = fates.get(start + i);
                sourceWidth = Math.max(sourceWidth, page[i].source().length());
                valueWidth = Math.max(valueWidth, page[i].value().length());
                ageWidth = Math.max(ageWidth, page[i].ageSeconds().length());
            }
            if (start == 0) {
                line("source", "value", "age (s)", "status");
            }
            for (Result.Fate fate : page) {
                line(
                        fate.source(),
                        fate.value(),
                        fate.ageSeconds(),
                        fate.status().word());
            }
        }
    }

    private void line(String source, String value, String age, String status) {
        text.append("  ").append(source);
        text.append(SPACES[2 + sourceWidth - source.length()]);
        text.append(SPACES[valueWidth - value.length()]).append(value);
        text.append(SPACES[2 + ageWidth - age.length()]).append(age);
        text.append("  ").append(status).append('\n');
        if (text.length() > FLUSH_AT) {
            Terminal.sayVetted(text);
            text.setLength(0);
        }
    }
}

package dev.counterfoil.core.policy;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.watch.Score;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * {@code counterfoil.out_of_character}: the payment's score stays under a line.
 *
 * @param allowUnscored whether an agent that has made too few payments to be scored passes. One whose history has not
 *     been read in full never does: that is not measured.
 */
public record OutOfCharacter(Line level, boolean allowUnscored) implements Constraint {
    /** The Watch's two lines. */
    public enum Line {
        NOTABLE,
        MAJOR
    }

    public OutOfCharacter {
        Json.required(level, "level");
    }

    @Override
    public void judge(Situation situation, Function<Window, Usage> usage, Findings findings) {
        Coverage history = situation.index().history();
        findings.read("pattern", situation.pattern()).ifPresent(score -> {
            if (score.unscored() != null && !(allowUnscored && history.complete())) {
                findings.notMeasured("pattern", score.unscored() + caveat(history));
            } else if (score.level().reaches(level == Line.MAJOR ? Score.Level.MAJOR : Score.Level.NOTABLE)) {
                findings.fails("out_of_character", describe(score) + caveat(history));
            }
        });
    }

    private static String describe(Score score) {
        return "the payment scores " + score.score() + " against the agent's earlier ones, which is "
                + score.level().name().toLowerCase(Locale.ROOT) + ": "
                + score.reasons().stream().map(Score.Reason::detail).collect(Collectors.joining("; "));
    }

    private static String caveat(Coverage history) {
        return history.complete() ? "" : " (only part of its history is indexed)";
    }
}

package dev.counterfoil.core.policy;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code payment.agent_recurrence}: how often the agent may pay, and how many times in all. A hold counts as one. */
public record Recurrence(Frequency frequency, @Nullable Long maxOccurrences) implements Constraint {
    private static final Window EVER = new Window(Window.Per.AGENT, null);

    /** The least gap between payments. Each is its shortest on the calendar, so paying on a fixed date passes. */
    public enum Frequency {
        ON_DEMAND(0),
        DAILY(1),
        WEEKLY(7),
        BIWEEKLY(14),
        MONTHLY(28),
        QUARTERLY(89),
        ANNUALLY(365);

        private final int days;

        Frequency(int days) {
            this.days = days;
        }

        private Window window() {
            return new Window(Window.Per.AGENT, Duration.ofDays(days));
        }
    }

    public Recurrence {
        Json.required(frequency, "frequency");
        if (maxOccurrences != null && maxOccurrences < 0) {
            throw new InvalidInput("a count cannot be negative").in("max_occurrences");
        }
    }

    @Override
    public List<Window> windows() {
        List<Window> windows = new ArrayList<>();
        if (frequency != Frequency.ON_DEMAND) {
            windows.add(frequency.window());
        }
        if (maxOccurrences != null) {
            windows.add(EVER);
        }
        return windows;
    }

    @Override
    public void judge(Situation situation, Function<Window, Usage> usage, Findings findings) {
        if (frequency != Frequency.ON_DEMAND) {
            limit(frequency.window(), 1, "recurrence_too_soon", usage, findings);
        }
        if (maxOccurrences != null) {
            limit(EVER, maxOccurrences, "recurrence_exhausted", usage, findings);
        }
    }

    private static void limit(Window window, long most, String code, Function<Window, Usage> usage, Findings findings) {
        Usage used = usage.apply(window);
        if (used instanceof Usage.Unknown unknown) {
            findings.notMeasured("recurrence", unknown.why());
        } else if (used instanceof Usage.Known known && known.payments() >= most) {
            findings.fails(
                    code,
                    "the agent has " + known.payments() + " paid or held" + window.describe()
                            + ", and the policy allows " + most);
        }
    }
}

package dev.counterfoil.status.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.counterfoil.pages.Ages;
import dev.counterfoil.status.figures.Figure;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a status is laid out and worded on its page. */
public final class StatusPage {
    /** An observation that is older than its reading by less than this is not worth a second age. */
    private static final Duration NOTICEABLE = Duration.ofSeconds(5);

    private final Status status;
    private final List<Chain> chains;

    public record Chain(String title, List<Box> panels) {}

    /**
     * A section's figures.
     *
     * @param note what holds of them all
     * @param shared the reason that none of them was measured, if they have one reason
     */
    public record Box(
            String title, @Nullable String note, @Nullable String shared, List<Figure> figures) {
        public boolean explains(Figure figure) {
            return figure.notMeasured() != null && shared == null;
        }
    }

    StatusPage(Status status) {
        this.status = status;
        this.chains = ChainFigures.of(status.figures()).stream()
                .map(chain -> chain(chain, status.answeredAt()))
                .toList();
    }

    public List<Chain> chains() {
        return chains;
    }

    public Instant now() {
        return status.answeredAt().truncatedTo(ChronoUnit.SECONDS);
    }

    public List<String> furtherNotices() {
        return status.health().notices().stream().skip(1).toList();
    }

    public String age(@Nullable Instant then) {
        return then == null ? "" : Ages.between(then, status.answeredAt());
    }

    /** An id says by its ending whether it is a time or a block, which is looked up elsewhere and so stays plain. */
    public String value(Figure figure) {
        String text = String.valueOf(figure.value());
        if (figure.id().endsWith("_at")) {
            return age(Instant.parse(text)) + " ago";
        }
        boolean amount = figure.value() instanceof Number && !figure.id().endsWith("_block");
        return amount ? Words.number(new BigInteger(text)) : text;
    }

    public String state(WorkerStatus worker) {
        return switch (worker.state()) {
            case NEVER_RUN -> "never run";
            case FAILING -> worker.overdue() ? "failing, overdue" : "failing";
            case OVERDUE -> "overdue";
            case OK -> "on time";
        };
    }

    public String workerTone(WorkerStatus worker) {
        return switch (worker.state()) {
            case NEVER_RUN -> worker.overdue() ? "bad" : "wary";
            case FAILING, OVERDUE -> "bad";
            case OK -> "good";
        };
    }

    public String tone() {
        return switch (status.health().state()) {
            case DEGRADED -> "bad";
            case CATCHING_UP -> "wary";
            case OK -> "good";
        };
    }

    private static Chain chain(ChainFigures chain, Instant now) {
        var sections = chain.all().stream().collect(groupingBy(Figure::section, LinkedHashMap::new, toList()));
        String name = chain.text("chain_name").map(known -> " (" + known + ")").orElse("");
        return new Chain(
                chain.chain() == null ? "No chain is known yet" : "Chain " + chain.chain() + name,
                sections.values().stream().map(figures -> box(figures, now)).toList());
    }

    private static Box box(List<Figure> figures, Instant now) {
        String title = figures.get(0).section().title();
        String reason = figures.get(0).notMeasured();
        if (reason != null && figures.stream().allMatch(figure -> reason.equals(figure.notMeasured()))) {
            return new Box(title, "Not measured, because " + reason + ".", reason, figures);
        }
        String observed = figures.stream()
                .filter(StatusPage::observedEarlier)
                .map(figure -> Objects.requireNonNull(figure.observedAt()))
                .findFirst()
                .map(then -> "These describe the chain as it was " + Ages.between(then, now) + " ago.")
                .orElse(null);
        return new Box(title, observed, null, figures);
    }

    private static boolean observedEarlier(Figure figure) {
        Instant observed = figure.observedAt();
        Instant read = figure.measuredAt();
        return observed != null && read != null && observed.plus(NOTICEABLE).isBefore(read);
    }
}

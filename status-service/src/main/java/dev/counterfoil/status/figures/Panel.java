package dev.counterfoil.status.figures;

import dev.counterfoil.status.figures.Script.Question;
import dev.counterfoil.status.snapshot.Gauge;
import dev.counterfoil.status.snapshot.Lane;
import dev.counterfoil.status.snapshot.Reading;
import dev.counterfoil.status.snapshot.Statements;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import io.vertx.sqlclient.data.Numeric;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One section's figures for one chain, kept current. */
public final class Panel {
    private final Section section;
    private final @Nullable Long chain;
    private final Script script;
    private final Gauge<Answers> gauge;

    /** The one row that each statement of the script gave. */
    private record Answers(Row whyNull, Row observed, List<Row> figures) {}

    /** Starts the first reading. */
    public Panel(Section section, @Nullable Long chain, Lane lane) {
        this.section = section;
        this.chain = chain;
        Script parsed = Script.of(section, chain);
        this.script = parsed;
        this.gauge = Gauge.start(section.file() + " for chain " + chain, lane, client -> ask(parsed, client));
    }

    public Section section() {
        return section;
    }

    public Gauge<?> gauge() {
        return gauge;
    }

    public List<Figure> figures() {
        Reading<Answers> reading = gauge.last();
        return IntStream.range(0, script.questions().size())
                .mapToObj(i -> figure(i, reading))
                .toList();
    }

    private Figure figure(int place, Reading<Answers> reading) {
        Question question = script.questions().get(place);
        Answers answers = reading.value();
        Object value = answers == null ? null : value(answers.figures().get(place));
        String notMeasured = null;
        Instant observedAt = null;
        if (answers == null) {
            notMeasured = reading.whyNone();
        } else if (value == null) {
            notMeasured = Objects.requireNonNullElse(answers.whyNull().getString(0), question.ifNull());
        } else if (answers.observed().getValue(0) instanceof OffsetDateTime time) {
            observedAt = time.toInstant();
        }
        return new Figure(
                question.id(),
                chain,
                section,
                question.label(),
                value,
                notMeasured,
                reading.at(),
                observedAt,
                question.sql());
    }

    private static @Nullable Object value(Row row) {
        Object value = row.getValue(0);
        return value instanceof Numeric number ? number.bigIntegerValue() : value;
    }

    private static Uni<Answers> ask(Script script, SqlClient client) {
        List<Uni<Row>> rows = Stream.concat(
                        Stream.of(script.whyNull(), script.observed()),
                        script.questions().stream().map(Question::sql))
                .map(sql -> Statements.run(client, sql, row -> row).map(all -> all.get(0)))
                .toList();
        return Uni.join()
                .all(rows)
                .andFailFast()
                .map(all -> new Answers(all.get(0), all.get(1), all.subList(2, all.size())));
    }
}

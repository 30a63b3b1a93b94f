package dev.counterfoil.status.figures;

import dev.counterfoil.status.snapshot.Statements;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A section's file, with one chain's id in the place of {@code :chain}. Blank lines part its statements, and the
 * comments above each say what it is for:
 *
 * <ul>
 *   <li>{@code -- figure ID: Label} publishes it. With {@code -- figure ID (text): Label} it can serve several figures,
 *       each putting its own text in the place of {@code :which}.
 *   <li>{@code -- why null} gives the reason that figures of the section are null at present, or null.
 *   <li>{@code -- if null: reason} is a figure's own reason, for when the section has none.
 *   <li>{@code -- observed} gives the time of the observation on which the section rests.
 * </ul>
 */
record Script(List<Question> questions, String whyNull, String observed) {
    private static final Pattern FIGURE = Pattern.compile("(?m)^-- figure (\\w+)(?: \\((.+)\\))?: (.+)$");
    private static final Pattern IF_NULL = Pattern.compile("(?m)^-- if null: (.+)$");

    record Question(String id, String label, String ifNull, String sql) {}

    /** With no chain, the statements are still valid, and each gives null. */
    static Script of(Section section, @Nullable Long chain) {
        String id = String.valueOf(chain);
        String frame = section.isLookUp() ? ":figure" : file("figures/once-backfilled.sql", id);
        String whyNull = file("figures/why-not-backfilled.sql", id);
        String observed = "select null::timestamptz";
        var questions = new ArrayList<Question>();
        for (String stanza : file(section.file(), id).split("\n\n", -1)) {
            String sql = stanza.replaceAll("(?m)^--.*\n", "").replaceFirst(";$", "");
            if (stanza.startsWith("-- why null\n")) {
                whyNull = sql;
            } else if (stanza.startsWith("-- observed\n")) {
                observed = sql;
            } else {
                String indented = section.isLookUp() ? sql : sql.indent(4).stripTrailing();
                questions.addAll(questions(stanza, frame.replace(":figure", indented)));
            }
        }
        return new Script(List.copyOf(questions), whyNull, observed);
    }

    private static List<Question> questions(String stanza, String sql) {
        Matcher own = IF_NULL.matcher(stanza);
        String ifNull = own.find() ? own.group(1) : "there is nothing to measure yet";
        return FIGURE.matcher(stanza)
                .results()
                .map(figure -> new Question(
                        figure.group(1),
                        figure.group(3),
                        ifNull,
                        sql.replace(":which", Objects.toString(figure.group(2), ""))))
                .toList();
    }

    private static String file(String name, String chain) {
        return Statements.file(name).replace(":chain", chain);
    }
}

package dev.counterfoil.core.table;

import dev.counterfoil.core.value.InvalidInput;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Catches a row, sound or not, that lies where it would be passed over: above the header, or inside quotes. */
final class Strays {
    private final char delimiter;
    private final Pattern splitter;
    private final Map<String, Integer> columns;
    private final int required;
    private final List<Integer> numeric;

    Strays(char delimiter, Map<String, Integer> columns, int required, List<String> numeric) {
        this.delimiter = delimiter;
        this.splitter = Pattern.compile(String.valueOf(delimiter), Pattern.LITERAL);
        this.columns = columns;
        this.required = required;
        this.numeric =
                numeric.stream().map(columns::get).filter(Objects::nonNull).toList();
    }

    /** Sorting a sheet can put rows above its header. */
    void requireTitle(String text, int number, int header) throws IOException {
        Text.requireDecoded(text, number);
        Line line = Line.sample(text, delimiter, number, 1).stream().findFirst().orElseGet(() -> split(text, number));
        if (readsAsARow(line)) {
            throw line.refused("this row is above the header, on line " + header + "; move it below");
        }
    }

    /** A ditto or inch mark opens a quoted cell, which then takes in all up to the next one. */
    void requireNoneInQuotes(Line line, boolean isRow) {
        var written = new StringJoiner(String.valueOf(delimiter));
        for (int i = 0; i < line.cells().size(); i++) {
            written.add(line.unusual().getOrDefault(i, line.cell(i).replace(String.valueOf(delimiter), "")));
        }
        long rows = written.toString()
                .lines()
                .filter(text -> readsAsARow(split(text, line.number())))
                .count();
        if (rows > (isRow ? 1 : 0)) {
            throw line.refused("a quoted cell runs on from here and takes in another row; look for a stray quote");
        }
    }

    private Line split(String text, int number) {
        return new Line(
                number, Stream.of(splitter.split(text)).map(Row::trimmed).toList(), Map.of());
    }

    /** A short title may well give a date, so a time is a sign only in a fuller line. */
    private boolean readsAsARow(Line line) {
        List<String> filled = columns.values().stream()
                .map(line::cell)
                .filter(cell -> !cell.isEmpty())
                .toList();
        return (filled.size() >= required && numeric.stream().anyMatch(index -> Numeral.of(line.cell(index)) != null))
                || (filled.size() > required && filled.stream().anyMatch(Strays::isATime));
    }

    private static boolean isATime(String cell) {
        try {
            Timestamp.parse(cell, ZoneOffset.UTC);
            return true;
        } catch (InvalidInput other) {
            return false;
        }
    }
}

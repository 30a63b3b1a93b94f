package dev.counterfoil.core.table;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Times;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One row of a {@link Table}. A cell that cannot be read is an {@link InvalidInput} with its line, column and value. */
public final class Row {
    private static final Pattern YEAR_FIRST = Pattern.compile(
            "(?i)(\\d{4})[-/](\\d\\d?)[-/](\\d\\d?)(?:[T ](\\d\\d?)(:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?))? ?(?:Z|UTC|([-+]\\d\\d):?(\\d\\d)?)?");

    private final int line;
    private final List<String> cells;
    private final Map<String, Column> columns;

    record Column(int index, DecimalMark mark) {}

    Row(int line, List<String> cells, Map<String, Column> columns) {
        this.line = line;
        this.cells = cells;
        this.columns = columns;
    }

    public int line() {
        return line;
    }

    /** Empty for an optional column that the file lacks. */
    public String text(String column) {
        Column found = columns.get(column);
        if (found != null && found.index() >= cells.size()) {
            throw new InvalidInput("the row ends before this column").in(place(column));
        }
        return found == null ? "" : cells.get(found.index());
    }

    /** The cell, which must not be empty, as {@code reader} understands it. */
    public <T> T read(String column, Function<String, T> reader) {
        String text = text(column);
        if (text.isEmpty()) {
            throw new InvalidInput("a value is required").in(place(column));
        }
        try {
            return reader.apply(text);
        } catch (InvalidInput invalid) {
            throw invalid.in(place(column) + ", '" + Json.quotable(text) + "'");
        }
    }

    /** The exact number in the cell, passed through {@code reader}. A dollar sign is ignored. */
    public <T> T number(String column, Function<BigDecimal, T> reader) {
        return read(
                column,
                text -> reader.apply(
                        Objects.requireNonNull(columns.get(column)).mark().read(text)));
    }

    /** A time written year first, in UTC unless it gives an offset; or Unix seconds. */
    public Instant time(String column) {
        return read(column, Row::parseTime);
    }

    private static Instant parseTime(String text) {
        Matcher parts = YEAR_FIRST.matcher(text);
        if (!parts.matches()) {
            if (text.chars().allMatch(Character::isDigit)) {
                return Times.parse(text);
            }
            throw new InvalidInput("expected a time with the year first, such as 2027-01-31 14:05:00, or Unix seconds");
        }
        String clock = parts.group(4) == null ? "00:00" : twoDigits(parts.group(4)) + parts.group(5);
        String offset =
                parts.group(6) == null ? "Z" : parts.group(6) + ":" + Objects.requireNonNullElse(parts.group(7), "00");
        return Times.parse(parts.group(1) + "-" + twoDigits(parts.group(2)) + "-" + twoDigits(parts.group(3)) + "T"
                + clock + offset);
    }

    private static String twoDigits(String number) {
        return number.length() == 1 ? "0" + number : number;
    }

    private String place(String column) {
        return "line " + line + ", column " + column;
    }
}

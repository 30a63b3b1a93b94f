package dev.counterfoil.core.table;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One row of a {@link Table}. A cell that cannot be read is an {@link InvalidInput} with its line, column and value. */
public final class Row {
    private final int line;
    private final List<String> cells;
    private final Layout layout;

    /** What the rows of one file share. */
    public static final class Layout {
        private final Map<String, Integer> columns;
        private final Numbers numbers;
        private final String rowWord;
        private final String columnWord;

        Layout(Map<String, Integer> columns, Numbers numbers, String rowWord, String columnWord) {
            this.columns = columns;
            this.numbers = numbers;
            this.rowWord = rowWord;
            this.columnWord = columnWord;
        }

        /** Such as {@code line 3, column value}, or in JSON {@code row 2, field value}. */
        public String place(int line, String column) {
            return place(line) + ", " + columnWord + " " + column;
        }

        public String place(int line) {
            return rowWord + " " + line;
        }
    }

    Row(int line, List<String> cells, Layout layout) {
        this.line = line;
        this.cells = cells;
        this.layout = layout;
    }

    /** In JSON, the row's position, from 1. */
    public int line() {
        return line;
    }

    public Layout layout() {
        return layout;
    }

    /** Empty for an optional column that the file lacks. */
    public String text(String column) {
        Integer index = layout.columns.get(column);
        if (index != null && index >= cells.size()) {
            throw new InvalidInput("the row ends before this column").in(layout.place(line, column));
        }
        return index == null ? "" : cells.get(index);
    }

    public boolean has(String column) {
        return !text(column).isEmpty();
    }

    /** The cell, which must not be empty, as {@code reader} understands it. */
    public <T> T read(String column, Function<String, T> reader) {
        String text = filled(column);
        try {
            return reader.apply(text);
        } catch (InvalidInput invalid) {
            throw blame(column, invalid);
        }
    }

    /** The exact number in the cell, passed through {@code reader}. A dollar sign is ignored. */
    public <T> T number(String column, Function<BigDecimal, T> reader) {
        return number(column, filled(column), reader);
    }

    private <T> T number(String column, String text, Function<BigDecimal, T> reader) {
        try {
            return reader.apply(layout.numbers.read(text));
        } catch (InvalidInput invalid) {
            throw blame(column, invalid);
        }
    }

    /** The same for a number of percent, which may carry its sign. */
    public <T> T percent(String column, Function<BigDecimal, T> reader) {
        return number(column, Numeral.withoutPercent(filled(column)), reader);
    }

    /** A time written year first, in UTC unless it gives an offset; or Unix seconds. */
    public Instant time(String column) {
        return read(column, text -> Timestamp.parse(text, ZoneOffset.UTC));
    }

    /** The same where hours matter, so that a time without its zone is refused. */
    public Instant zonedTime(String column) {
        return read(column, text -> Timestamp.parse(text, null));
    }

    /** The complaint, with the cell's place and what it holds. */
    public InvalidInput blame(String column, InvalidInput complaint) {
        return complaint.in(
                layout.place(line, column) + (has(column) ? ", '" + Json.quotable(text(column)) + "'" : ""));
    }

    private String filled(String column) {
        String text = text(column);
        if (text.isEmpty()) {
            throw blame(column, new InvalidInput("a value is required"));
        }
        return text;
    }

    /** Without the spaces around it, a spreadsheet's unbreakable ones included. */
    static String trimmed(String cell) {
        return cell.replace('\u00a0', ' ').strip();
    }
}

package dev.counterfoil.core.table;

import dev.counterfoil.core.value.InvalidInput;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads a CSV file as people and spreadsheets save it: in UTF-8 or UTF-16, with commas, semicolons, tabs or bars, a
 * title above the header, columns in any order and any case, empty rows, and a decimal point or comma. What could be
 * read two ways is refused.
 */
public final class Table {
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

    /** The header and the decimal mark are looked for in this much of the file. */
    private static final int OPENING_BYTES = 256 * 1024;

    private static final int HEADER_WITHIN = 50;
    private static final Pattern DECORATION = Pattern.compile("[^a-z0-9]");

    private final List<String> required;
    private final List<String> wanted;
    private final List<String> numeric;

    private record Header(char delimiter, Line line, List<String> names, List<String> missing) {}

    /**
     * Column names are given in snake_case. Other columns are ignored.
     *
     * @param numeric those that hold numbers, and so settle one another's decimal mark; the first is a required one
     */
    public Table(List<String> required, List<String> optional, List<String> numeric) {
        this.required = List.copyOf(required);
        this.wanted = Stream.concat(required.stream(), optional.stream()).toList();
        this.numeric = List.copyOf(numeric);
    }

    /** Hands over each row in turn, or throws {@link InvalidInput} naming the line at fault. */
    public void read(InputStream source, Consumer<Row> rows) throws IOException {
        var in = new BufferedInputStream(source);
        in.mark(OPENING_BYTES);
        byte[] opening = in.readNBytes(OPENING_BYTES);
        in.reset();

        Header header = header(opening);
        Map<String, Integer> columns = columns(header);
        List<Line> sample = sample(opening, header);
        var numbers = new Numbers(
                header.delimiter(),
                numeric.stream().filter(columns::containsKey).map(columns::get).flatMap(index -> sample.stream()
                        .map(line -> line.cell(index))));
        var layout = new Row.Layout(columns, numbers, "line", "column");
        String main = numeric.get(0);
        var width = new Width(
                header.names().size(), header.delimiter(), main, header.names().indexOf(plain(main)), sample);
        if (sample.isEmpty() && header.line().holdsANumber()) {
            throw header.line()
                    .refused("the rows run on from the header with no line break; curl keeps them with --data-binary");
        }
        Line.each(in, header.delimiter(), line -> {
            if (isRow(line, header)) {
                width.check(line);
                rows.accept(new Row(line.number(), line.cells(), layout));
            } else if (line.number() < header.line().number()) {
                requireTitle(line, header);
            }
            return true;
        });
    }

    /** The same rows from JSON: a list of objects, bare or as the field {@code rows}. An unknown field is refused. */
    public void readJson(InputStream source, Consumer<Row> rows) throws IOException {
        new JsonRows(wanted, rows).read(source);
    }

    /** Files that were joined repeat their header. */
    private static boolean isRow(Line line, Header header) {
        return line.number() > header.line().number()
                && !line.cells().equals(header.line().cells());
    }

    /** Sorting a sheet can put rows above its header, and they must not pass for a title. */
    private void requireTitle(Line line, Header header) {
        if (required.stream().noneMatch(name -> line.cell(header.names().indexOf(plain(name)))
                        .isEmpty())
                && Numeral.of(line.cell(header.names().indexOf(plain(numeric.get(0))))) != null) {
            throw line.refused(
                    "this row is above the header, on line " + header.line().number() + "; move it below");
        }
    }

    /** The rows in the opening, but for the last where the cut may have shortened it. */
    private static List<Line> sample(byte[] opening, Header header) throws IOException {
        List<Line> lines = Line.sample(opening, header.delimiter(), Integer.MAX_VALUE);
        return lines.stream()
                .limit(lines.size() - (opening.length == OPENING_BYTES ? 1L : 0L))
                .filter(line -> isRow(line, header))
                .toList();
    }

    /** The first line that names every required column, under any delimiter. */
    private Header header(byte[] opening) throws IOException {
        Header nearest = null;
        for (char delimiter : DELIMITERS) {
            for (Line line : Line.sample(opening, delimiter, HEADER_WITHIN)) {
                List<String> names = line.cells().stream().map(Table::plain).toList();
                List<String> missing = required.stream()
                        .filter(name -> !names.contains(plain(name)))
                        .toList();
                if (missing.isEmpty()) {
                    return new Header(delimiter, line, names, missing);
                } else if (nearest == null || missing.size() < nearest.missing().size()) {
                    nearest = new Header(delimiter, line, names, missing);
                }
            }
        }
        if (nearest == null || nearest.missing().size() == required.size()) {
            throw new InvalidInput("no header was found in the first " + HEADER_WITHIN
                    + " rows; expected CSV text in UTF-8 with the columns " + String.join(", ", required));
        }
        throw nearest.line().refused("the header lacks " + String.join(", ", nearest.missing()));
    }

    private Map<String, Integer> columns(Header header) {
        Map<String, Integer> columns = new HashMap<>();
        for (String name : wanted) {
            int index = header.names().indexOf(plain(name));
            if (index != header.names().lastIndexOf(plain(name))) {
                throw header.line().refused("the header names " + name + " twice");
            } else if (index >= 0) {
                columns.put(name, index);
            }
        }
        return columns;
    }

    /** {@code Amount (USD)} and {@code amount_usd} are one name, as are {@code Share %} and {@code share_pct}. */
    private static String plain(String name) {
        return DECORATION
                .matcher(name.toLowerCase(Locale.ROOT).replace("%", "pct"))
                .replaceAll("")
                .replace("pctpct", "pct");
    }
}

package dev.counterfoil.core.table;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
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
    private static final int OPENING_CHARS = 256 * 1024;

    private static final int HEADER_WITHIN = 50;
    private static final Pattern LINE = Pattern.compile("[^\\r\\n]*+(?:\\r\\n?|\\n|\\z)");
    private static final Pattern EMPTY_ROW = Pattern.compile("[\\s,;|\"]*+");
    private static final Pattern DECORATION = Pattern.compile("[^a-z0-9]");

    private final List<String> required;
    private final List<String> wanted;
    private final List<String> numeric;
    private final Map<String, Pattern> lookalikes;

    /** {@code rest} is the opening from the header on. */
    private record Header(char delimiter, Line line, List<String> names, List<String> missing, String rest) {}

    public Table(List<String> required, List<String> optional, List<String> numeric) {
        this(required, optional, numeric, Map.of());
    }

    /**
     * Column names are given in snake_case. Other columns are ignored.
     *
     * @param numeric those that hold numbers, and so settle one another's decimal mark; the first is a required one
     * @param lookalikes where a file lacks one of these columns, a heading is refused if the pattern is found in its
     *     letters and digits, in lower case
     */
    public Table(List<String> required, List<String> optional, List<String> numeric, Map<String, Pattern> lookalikes) {
        this.lookalikes = Map.copyOf(lookalikes);
        this.required = List.copyOf(required);
        this.wanted = Stream.concat(required.stream(), optional.stream()).toList();
        this.numeric = List.copyOf(numeric);
    }

    /** Hands over each row in turn, or throws {@link InvalidInput} naming the line at fault. */
    public void read(InputStream source, Consumer<Row> rows) throws IOException {
        BufferedReader in = Text.of(source);
        String opening = Text.peek(in, OPENING_CHARS);
        Header header = header(opening);
        char delimiter = header.delimiter();
        List<Line> sample = sample(header, opening.length() == OPENING_CHARS);
        if (sample.isEmpty() && header.line().holdsANumber()) {
            throw header.line()
                    .refused("the rows run on from the header with no line break; curl keeps them with --data-binary");
        }
        Map<String, Integer> columns = columns(header);
        Function<String, Stream<String>> cells = name -> Stream.ofNullable(columns.get(name))
                .flatMap(index -> sample.stream().map(line -> line.cell(index)));
        String main = numeric.get(0);
        var numbers = new Numbers(
                delimiter, cells.apply(main), numeric.stream().skip(1).flatMap(cells));
        var layout = new Row.Layout(columns, numbers, "line", "column");
        var width = new Width(header.names().size(), delimiter, main, columns, sample);
        var strays = new Strays(delimiter, columns, required.size(), numeric);
        for (int number = 1; number < header.line().number(); number++) {
            strays.requireTitle(in.readLine(), number, header.line().number());
        }
        Line.each(in, delimiter, header.line().number(), line -> {
            boolean isRow = isRow(line, header);
            if (!line.unusual().isEmpty()) {
                line.unusual().values().forEach(cell -> Text.requireDecoded(cell, line.number()));
                strays.requireNoneInQuotes(line, isRow);
            }
            if (isRow) {
                width.check(line);
                rows.accept(new Row(line.number(), line.cells(), layout));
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

    /** The rows in the opening, but for the last where the cut may have shortened it. */
    private static List<Line> sample(Header header, boolean cut) throws IOException {
        List<Line> lines =
                Line.sample(header.rest(), header.delimiter(), header.line().number(), Integer.MAX_VALUE);
        return lines.stream()
                .limit(lines.size() - (cut ? 1L : 0L))
                .filter(line -> isRow(line, header))
                .toList();
    }

    /**
     * The first line that names every required column, under any delimiter. Each is tried afresh, since a title need
     * not be valid CSV.
     */
    private Header header(String opening) throws IOException {
        Header nearest = null;
        Matcher lines = LINE.matcher(opening);
        for (int number = 1, tried = 0; tried < HEADER_WITHIN && lines.find(); number++) {
            if (EMPTY_ROW.matcher(lines.group()).matches()) {
                continue;
            }
            tried++;
            String rest = opening.substring(lines.start());
            for (char delimiter : DELIMITERS) {
                for (Line line : Line.sample(rest, delimiter, number, 1)) {
                    List<String> names = line.cells().stream().map(Table::plain).toList();
                    List<String> missing = required.stream()
                            .filter(name -> !names.contains(plain(name)))
                            .toList();
                    if (missing.isEmpty() && line.number() == number) {
                        return new Header(delimiter, line, names, missing, rest);
                    } else if (nearest == null
                            || missing.size() < nearest.missing().size()) {
                        nearest = new Header(delimiter, line, names, missing, rest);
                    }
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
            } else {
                requireNoLookalike(name, header);
            }
        }
        return columns;
    }

    private void requireNoLookalike(String absent, Header header) {
        Pattern lookalike = lookalikes.get(absent);
        for (int i = 0; lookalike != null && i < header.names().size(); i++) {
            if (lookalike.matcher(header.names().get(i)).find()) {
                throw header.line()
                        .refused("the column '%s' looks like %s; name it so, or remove it"
                                .formatted(Json.quotable(header.line().cell(i)), absent));
            }
        }
    }

    /** {@code Amount (USD)} and {@code amount_usd} are one name, as are {@code Share %} and {@code share_pct}. */
    private static String plain(String name) {
        return DECORATION
                .matcher(name.toLowerCase(Locale.ROOT).replace("%", "pct"))
                .replaceAll("")
                .replace("pctpct", "pct");
    }
}

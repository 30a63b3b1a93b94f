package dev.counterfoil.core.table;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.counterfoil.core.value.InvalidInput;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Reads a CSV file as people and spreadsheets save it: with commas, semicolons, tabs or bars, a title above the header,
 * columns in any order and any case, empty rows, and a decimal point or comma.
 */
public final class Table {
    private static final CsvFactory CSV =
            CsvFactory.builder().enable(CsvParser.Feature.TRIM_SPACES).build();
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

    /** The header and the decimal mark are looked for in this much of the file. */
    private static final int OPENING_BYTES = 256 * 1024;

    private static final int HEADER_WITHIN = 50;

    private final List<String> required;
    private final List<String> optional;

    private record Line(int number, List<String> cells) {}

    private record Header(char delimiter, Line line, List<String> names, List<String> missing) {}

    /** Column names are given in snake_case. Other columns are ignored. */
    public Table(List<String> required, List<String> optional) {
        this.required = List.copyOf(required);
        this.optional = List.copyOf(optional);
    }

    /** Hands over each row in turn, or throws {@link InvalidInput} naming the line at fault. */
    public void read(InputStream source, Consumer<Row> rows) throws IOException {
        var in = new BufferedInputStream(source);
        in.mark(OPENING_BYTES);
        byte[] opening = in.readNBytes(OPENING_BYTES);
        in.reset();

        Header header = header(opening);
        List<Line> sample = sample(opening, header.delimiter(), Integer.MAX_VALUE);
        Map<String, Row.Column> columns = columns(header, sample);
        int width = header.names().size();
        lines(in, header.delimiter(), line -> {
            if (line.number() > header.line().number()
                    && !line.cells().equals(header.line().cells())) {
                if (line.cells().stream().skip(width).anyMatch(cell -> !cell.isEmpty())) {
                    throw new InvalidInput("it has " + line.cells().size() + " cells and the header has " + width
                                    + "; put quotes around a value that holds the delimiter")
                            .in("line " + line.number());
                }
                rows.accept(new Row(line.number(), line.cells(), columns));
            }
            return true;
        });
    }

    /** The first line that names every required column, under any delimiter. */
    private Header header(byte[] opening) throws IOException {
        Header nearest = null;
        for (char delimiter : DELIMITERS) {
            for (Line line : sample(opening, delimiter, HEADER_WITHIN)) {
                List<String> names = line.cells().stream().map(Table::plain).toList();
                List<String> missing = required.stream()
                        .filter(name -> !names.contains(plain(name)))
                        .toList();
                if (nearest == null || missing.size() < nearest.missing().size()) {
                    nearest = new Header(delimiter, line, names, missing);
                }
            }
        }
        if (nearest == null || nearest.missing().size() == required.size()) {
            throw new InvalidInput("no header was found in the first " + HEADER_WITHIN
                    + " rows; expected CSV text in UTF-8 with the columns " + String.join(", ", required));
        } else if (!nearest.missing().isEmpty()) {
            throw new InvalidInput("the header lacks " + String.join(", ", nearest.missing()))
                    .in("line " + nearest.line().number());
        }
        return nearest;
    }

    private Map<String, Row.Column> columns(Header header, List<Line> sample) {
        Map<String, Row.Column> columns = new HashMap<>();
        List<String> wanted = new ArrayList<>(required);
        wanted.addAll(optional);
        for (String name : wanted) {
            int index = header.names().indexOf(plain(name));
            if (index != header.names().lastIndexOf(plain(name))) {
                throw new InvalidInput("the header names " + name + " twice")
                        .in("line " + header.line().number());
            } else if (index >= 0) {
                DecimalMark mark = DecimalMark.of(sample.stream()
                        .filter(line -> line.number() > header.line().number()
                                && index < line.cells().size())
                        .map(line -> line.cells().get(index)));
                columns.put(name, new Row.Column(index, mark));
            }
        }
        return columns;
    }

    /** The lines that can be read. A wrong delimiter, or the cut at the opening's end, may spoil the rest. */
    private static List<Line> sample(byte[] opening, char delimiter, int most) throws IOException {
        List<Line> lines = new ArrayList<>();
        try {
            lines(new ByteArrayInputStream(opening), delimiter, line -> lines.add(line) && lines.size() < most);
            return lines;
        } catch (InvalidInput spoiled) {
            return lines;
        }
    }

    /** Each line that is not empty, for as long as {@code more} says so. */
    private static void lines(InputStream in, char delimiter, Predicate<Line> more) throws IOException {
        int number = 1;
        try (CsvParser parser = CSV.createParser(in)) {
            parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(delimiter));

            while (parser.nextToken() != null) {
                number = parser.currentLocation().getLineNr();
                List<String> cells = new ArrayList<>();
                while (parser.nextToken() == JsonToken.VALUE_STRING) {
                    cells.add(parser.getText().replace('\u00a0', ' ').strip());
                }
                if (cells.stream().anyMatch(cell -> !cell.isEmpty()) && !more.test(new Line(number, cells))) {
                    return;
                }
            }
        } catch (JsonProcessingException e) {
            throw new InvalidInput("this is not valid CSV; look for an unmatched quote").in("line " + number);
        } catch (CharConversionException e) {
            throw new InvalidInput("the file is not UTF-8 text; save it as CSV UTF-8");
        }
    }

    /** {@code Amount (USD)} and {@code amount_usd} are one name. */
    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
}

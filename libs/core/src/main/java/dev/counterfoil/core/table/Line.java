package dev.counterfoil.core.table;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.counterfoil.core.value.InvalidInput;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A line of CSV that is not empty. A quoted cell may run on over further lines.
 *
 * @param unusual the cells that run on or hold bytes that are not text, untrimmed, by their index
 */
record Line(int number, List<String> cells, Map<Integer, String> unusual) {
    private static final CsvFactory CSV =
            CsvFactory.builder().enable(CsvParser.Feature.TRIM_SPACES).build();

    /** As many as a spreadsheet has. */
    private static final int MOST_CELLS = 16_384;

    /** Hands over each line for as long as {@code more} says so. The text starts at line {@code first}. */
    static void each(Reader in, char delimiter, int first, Predicate<Line> more) throws IOException {
        int number = first;
        try (CsvParser parser = CSV.createParser(in)) {
            parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(delimiter));

            while (parser.nextToken() != null) {
                number = first - 1 + parser.currentLocation().getLineNr();
                Map<Integer, String> unusual = new HashMap<>();
                List<String> cells = new ArrayList<>(10);
                boolean filled = false;
                while (parser.nextToken() == JsonToken.VALUE_STRING) {
                    String text = parser.getText();
                    String cell = text;
                    if (!isBare(text)) {
                        cell = Row.trimmed(text);
                        if (text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0 || text.indexOf(Text.UNDECODED) >= 0) {
                            unusual.put(cells.size(), text);
                        }
                    }
                    filled |= !cell.isEmpty();
                    cells.add(cell);
                    if (cells.size() > MOST_CELLS) {
                        throw new InvalidInput("a row has at most " + MOST_CELLS + " cells").in("line " + number);
                    }
                }
                if (filled && !more.test(new Line(number, cells, unusual))) {
                    return;
                }
            }
        } catch (JsonProcessingException e) {
            throw new InvalidInput("this is not valid CSV; look for an unmatched quote").in("line " + number);
        }
    }

    /** Visible ASCII alone, as nearly every cell is, needs no further look. */
    private static boolean isBare(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c <= ' ' || c > '~') {
                return false;
            }
        }
        return true;
    }

    /** The first lines that can be read. A wrong delimiter, or a cut in the text, may spoil the rest. */
    static List<Line> sample(String text, char delimiter, int first, int most) throws IOException {
        List<Line> lines = new ArrayList<>();
        try {
            each(new StringReader(text), delimiter, first, line -> lines.add(line) && lines.size() < most);
            return lines;
        } catch (InvalidInput spoiled) {
            return lines;
        }
    }

    /** Empty past the line's end. */
    String cell(int index) {
        return index < cells.size() ? cells.get(index) : "";
    }

    boolean holdsANumber() {
        return cells.stream().anyMatch(cell -> Numeral.of(cell) != null);
    }

    InvalidInput refused(String why) {
        return new InvalidInput(why).in("line " + number);
    }
}

package dev.counterfoil.core.table;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.counterfoil.core.value.InvalidInput;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A line of CSV that is not empty. A quoted cell may run on over further lines. */
record Line(int number, List<String> cells) {
    private static final CsvFactory CSV =
            CsvFactory.builder().enable(CsvParser.Feature.TRIM_SPACES).build();

    /** As many as a spreadsheet has. */
    private static final int MOST_CELLS = 16_384;

    /** Hands over each line for as long as {@code more} says so. */
    static void each(InputStream in, char delimiter, Predicate<Line> more) throws IOException {
        int number = 1;
        try (CsvParser parser = CSV.createParser(in)) {
            parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(delimiter));

            while (parser.nextToken() != null) {
                number = parser.currentLocation().getLineNr();
                List<String> cells = new ArrayList<>(10);
                boolean filled = false;
                while (parser.nextToken() == JsonToken.VALUE_STRING) {
                    String cell = Row.trimmed(parser.getText());
                    filled |= !cell.isEmpty();
                    cells.add(cell);
                    if (cells.size() > MOST_CELLS) {
                        throw new InvalidInput("a row has at most " + MOST_CELLS + " cells").in("line " + number);
                    }
                }
                if (filled && !more.test(new Line(number, cells))) {
                    return;
                }
            }
        } catch (JsonProcessingException e) {
            throw new InvalidInput("this is not valid CSV; look for an unmatched quote").in("line " + number);
        } catch (CharConversionException e) {
            throw new InvalidInput("the file is not UTF-8 or UTF-16 text; save it as CSV UTF-8");
        }
    }

    /** The first lines that can be read. A wrong delimiter, or a cut in the bytes, may spoil the rest. */
    static List<Line> sample(byte[] opening, char delimiter, int most) throws IOException {
        List<Line> lines = new ArrayList<>();
        try {
            each(new ByteArrayInputStream(opening), delimiter, line -> lines.add(line) && lines.size() < most);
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

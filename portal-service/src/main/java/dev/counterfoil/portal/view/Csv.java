package dev.counterfoil.portal.view;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;

/** Rows for a spreadsheet, in which no cell is a formula. */
public final class Csv {
    private static final Pattern FORMULA = Pattern.compile("[\\p{Z}\\s]*[=+\\-@＝＋－＠]");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
    /** Some spreadsheets split at a semicolon or a tab, unless every cell is quoted. */
    private static final CSVFormat FORMAT =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL).get();

    private Csv() {}

    public static String line(Stream<String> cells) {
        return FORMAT.format(cells.map(Csv::defused).toArray()) + "\r\n";
    }

    /** A stranger's text is named for what it is, since a cell has no room for an envelope. */
    public static String cell(JsonNode value) {
        if (value.path("untrusted").asBoolean()) {
            return "untrusted: " + value.path("text").asText().replace(';', ',');
        } else if (value.isArray()) {
            return value.valueStream()
                    .map(each -> cell(each.has("code") ? each.path("code") : each))
                    .collect(Collectors.joining(" "));
        }
        return value.asText("");
    }

    private static String defused(String cell) {
        return FORMULA.matcher(cell).lookingAt() && !NUMBER.matcher(cell).matches() ? "'" + cell : cell;
    }
}

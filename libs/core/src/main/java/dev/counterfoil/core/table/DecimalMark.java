package dev.counterfoil.core.table;

import dev.counterfoil.core.value.InvalidInput;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How one column writes its numbers. Digits may be grouped in threes by the other mark, a space or an apostrophe. */
enum DecimalMark {
    POINT('.', ", '\u2019\u202f", "expected a number with a decimal point, such as 1234.5"),
    COMMA(',', ". '\u2019\u202f", "expected a number with a decimal comma, as in the rows above, such as 1234,5"),

    /** No value showed which it is. A point is then taken as decimal, and a comma is refused. */
    UNKNOWN('.', " '\u2019\u202f", "expected a number such as 1234.5; a comma here could be decimal or mark thousands");

    private static final int LONGEST = 64;

    private final char mark;
    private final Pattern number;
    private final Pattern grouping;
    private final String expected;

    DecimalMark(char mark, String groupers, String expected) {
        this.mark = mark;
        this.number = Pattern.compile(
                "[-+]?(?=[%2$s]?\\d)(\\d*|[1-9]\\d{0,2}([%1$s]\\d{3})+)([%2$s]\\d*)?([eE][-+]?\\d{1,2})?"
                        .formatted(groupers, mark));
        this.grouping = Pattern.compile("[" + groupers + "]");
        this.expected = expected;
    }

    /** The first value that can be read only one way decides. */
    static DecimalMark of(Stream<String> cells) {
        return cells.map(DecimalMark::withoutDollars)
                .filter(cell -> POINT.fits(cell) != COMMA.fits(cell))
                .findFirst()
                .map(cell -> POINT.fits(cell) ? POINT : COMMA)
                .orElse(UNKNOWN);
    }

    BigDecimal read(String cell) {
        String text = withoutDollars(cell);
        if (!fits(text)) {
            throw new InvalidInput(expected);
        }
        return new BigDecimal(grouping.matcher(text).replaceAll("").replace(mark, '.'));
    }

    private boolean fits(String text) {
        return text.length() <= LONGEST && number.matcher(text).matches();
    }

    private static String withoutDollars(String cell) {
        if (cell.startsWith("$")) {
            return cell.substring(1).strip();
        }
        return cell.endsWith("$") ? cell.substring(0, cell.length() - 1).strip() : cell;
    }
}

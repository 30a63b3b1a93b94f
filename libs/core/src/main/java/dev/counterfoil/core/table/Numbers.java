package dev.counterfoil.core.table;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the numbers of one file. Most can be read only one way. {@code 3,500} is read as the file's opening writes its
 * other numbers, and only if no number anywhere in the file is written the other way.
 */
public final class Numbers {
    private final char delimiter;
    private final Set<DecimalMark> shown = EnumSet.noneOf(DecimalMark.class);
    private final @Nullable DecimalMark settled;

    /**
     * Whether the other mark can be taken to group thousands. A limit is often typed in another style than the readings
     * were saved in, so it shows that only together with the delimiter.
     */
    private final boolean firm;

    /** The first ambiguous cell that was read, and the mark that it was taken to go with. */
    private String reliant = "";

    private @Nullable DecimalMark reliedOn;

    /** {@code main} is the opening of the column that holds the readings, and {@code others} that of the rest. */
    Numbers(char delimiter, Stream<String> main, Stream<String> others) {
        this.delimiter = delimiter;
        main.forEach(this::note);
        boolean byMain = !shown.isEmpty();
        others.forEach(this::note);
        this.settled = shown.size() == 1 ? shown.iterator().next() : null;
        this.firm = byMain
                || (delimiter == ',' && settled == DecimalMark.POINT)
                || (delimiter == ';' && settled == DecimalMark.COMMA);
    }

    private void note(String cell) {
        Numeral numeral = Numeral.of(Numeral.withoutPercent(cell));
        if (numeral != null && numeral.mark() != null && !numeral.ambiguous()) {
            shown.add(numeral.mark());
        }
    }

    /** For numbers with no file around them. A point is then decimal. */
    public static Numbers alone() {
        return new Numbers(',', Stream.empty(), Stream.empty());
    }

    /** A number of percent, with its sign or without. */
    public BigDecimal percent(String cell) {
        return read(Numeral.withoutPercent(cell));
    }

    public BigDecimal read(String cell) {
        Numeral numeral = Numeral.of(cell);
        if (numeral == null) {
            throw new InvalidInput("expected a number such as 1234.5, with at most " + Numeral.MOST_DIGITS
                    + " digits on either side of the point");
        }
        DecimalMark mark = numeral.mark();
        if (mark == null) {
            return numeral.value();
        } else if (numeral.ambiguous()) {
            return settle(cell, numeral, mark);
        } else if (mark.other() == reliedOn) {
            throw new InvalidInput("with this decimal mark in the file, '" + Json.quotable(reliant)
                    + "' above can be read two ways; write all numbers alike");
        }
        shown.add(mark);
        return numeral.value();
    }

    private BigDecimal settle(String cell, Numeral numeral, DecimalMark written) {
        // Semicolons are how a spreadsheet saves where a point marks thousands, and commas how it saves elsewhere.
        boolean pointIsDecimal =
                written == DecimalMark.POINT && (settled == null ? delimiter != ';' : delimiter == ',');
        DecimalMark decimal = pointIsDecimal ? DecimalMark.POINT : settled;
        BigDecimal thousands = numeral.value().movePointRight(3);
        if (decimal == null || (decimal != written && !firm) || shown.contains(decimal.other())) {
            throw new InvalidInput("this could be %s or %s, and the other numbers do not settle which; write %s, or %s0"
                    .formatted(
                            thousands,
                            numeral.value().stripTrailingZeros().toPlainString(),
                            thousands,
                            numeral.value().toString().replace('.', written == DecimalMark.POINT ? '.' : ',')));
        } else if (reliedOn == null) {
            reliant = cell;
            reliedOn = decimal;
        }
        return decimal == written ? numeral.value() : thousands;
    }
}

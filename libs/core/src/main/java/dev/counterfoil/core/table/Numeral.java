package dev.counterfoil.core.table;

import java.math.BigDecimal;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A number as one cell writes it.
 *
 * @param value what it is if its mark is a decimal one
 * @param mark the decimal mark that it has, or that its grouping implies; null for digits alone
 * @param ambiguous whether the mark could as well stand before the thousands, as in {@code 3,500}
 */
record Numeral(BigDecimal value, @Nullable DecimalMark mark, boolean ambiguous) {
    /** On either side of the decimal mark. A 256-bit integer has 78. */
    static final int MOST_DIGITS = 80;

    private static final int LONGEST = 200;
    private static final int FITS_A_LONG = 18;

    /** Ages and limits are mostly small whole numbers, and sharing them leaves far less for the collector to copy. */
    private static final Numeral[] SMALL =
            IntStream.rangeClosed(0, 3600).mapToObj(Numeral::whole).toArray(Numeral[]::new);

    /** Null if it is no number, or is past the limits. A dollar sign is ignored. */
    static @Nullable Numeral of(String cell) {
        Numeral plain = cell.length() <= FITS_A_LONG ? plain(cell) : null;
        return plain != null || cell.length() > LONGEST ? plain : dressed(cell);
    }

    /** Digits with one mark at most, which is nearly every cell, so it is read with no pattern. */
    private static @Nullable Numeral plain(String cell) {
        int length = cell.length();
        int start = cell.startsWith("-") ? 1 : 0;
        int markAt = -1;
        long digits = 0;
        for (int i = start; i < length; i++) {
            char c = cell.charAt(i);
            if (c >= '0' && c <= '9') {
                digits = digits * 10 + (c - '0');
            } else if ((c == '.' || c == ',') && markAt < 0 && i < length - 1) {
                markAt = i;
            } else {
                return null;
            }
        }
        long signed = start == 0 ? digits : -digits;
        if (markAt < 0) {
            return length == start ? null : start == 0 && digits < SMALL.length ? SMALL[(int) digits] : whole(signed);
        }
        int decimals = length - markAt - 1;
        return new Numeral(
                BigDecimal.valueOf(signed, decimals),
                cell.charAt(markAt) == '.' ? DecimalMark.POINT : DecimalMark.COMMA,
                decimals == 3 && markAt > start && markAt - start <= 3 && cell.charAt(start) != '0');
    }

    private static Numeral whole(long number) {
        return new Numeral(BigDecimal.valueOf(number), null, false);
    }

    /** Every form, by trying both marks. */
    static @Nullable Numeral dressed(String cell) {
        String text = withoutDollars(cell.replace('\u2212', '-'));
        BigDecimal byPoint = DecimalMark.POINT.read(text);
        BigDecimal byComma = DecimalMark.COMMA.read(text);
        BigDecimal value = byPoint == null || (byComma != null && text.contains(",")) ? byComma : byPoint;
        if (value == null || value.scale() > MOST_DIGITS || value.precision() - value.scale() > MOST_DIGITS) {
            return null;
        } else if (byPoint == null || byComma == null) {
            return new Numeral(value, byPoint == null ? DecimalMark.COMMA : DecimalMark.POINT, false);
        } else if (byPoint.compareTo(byComma) == 0) {
            return new Numeral(value, null, false);
        }
        return new Numeral(value, text.contains(",") ? DecimalMark.COMMA : DecimalMark.POINT, true);
    }

    private static String withoutDollars(String cell) {
        if (cell.startsWith("$")) {
            return cell.substring(1).strip();
        } else if (cell.startsWith("-$")) {
            return "-" + cell.substring(2);
        }
        return cell.endsWith("$") ? cell.substring(0, cell.length() - 1).strip() : cell;
    }

    static String withoutPercent(String cell) {
        return cell.endsWith("%") ? cell.substring(0, cell.length() - 1).strip() : cell;
    }
}

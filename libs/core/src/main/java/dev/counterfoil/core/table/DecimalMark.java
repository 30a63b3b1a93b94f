package dev.counterfoil.core.table;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A way to write numbers. Digits may be grouped in threes by the other mark, a space or an apostrophe. */
enum DecimalMark {
    POINT('.', ','),
    COMMA(',', '.');

    private static final String SPACERS = " '\u2019\u2009\u202f";

    private final char mark;
    private final Pattern number;
    private final Pattern grouping;

    DecimalMark(char mark, char other) {
        String groupers = "[" + other + SPACERS + "]";
        String grouped = "[1-9]\\d{0,2}(" + groupers + ")\\d{3}(?:\\1\\d{3})*(?:[" + mark + "]\\d+)?";
        String ungrouped = "(?:\\d+|\\d*[" + mark + "]\\d+)(?:[eE][-+]?\\d{1,3})?";
        this.mark = mark;
        this.number = Pattern.compile("[-+]?(?:" + grouped + "|" + ungrouped + ")");
        this.grouping = Pattern.compile(groupers);
    }

    /** Null if the text is not a number written this way. */
    @Nullable
    BigDecimal read(String text) {
        return number.matcher(text).matches()
                ? new BigDecimal(grouping.matcher(text).replaceAll("").replace(mark, '.'))
                : null;
    }

    DecimalMark other() {
        return this == POINT ? COMMA : POINT;
    }
}

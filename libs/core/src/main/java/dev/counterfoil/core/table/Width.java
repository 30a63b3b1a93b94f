package dev.counterfoil.core.table;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Catches a row whose cells were pushed along by a delimiter inside a value, as by an unquoted {@code 3,500}. That
 * shows as a filled cell past the header's last. Where the row ended in an empty cell it shows only as one more empty
 * cell, which has to be told from a harmless delimiter at the end of a line.
 */
final class Width {
    private static final Pattern THOUSANDS = Pattern.compile("[-+$\u2212]*[1-9]\\d{0,2},\\d{3}(\\.\\d+)?");

    private final int width;
    private final boolean commas;
    private final String column;
    private final int index;
    private final int narrowest;
    private final boolean allSplit;

    /** The column, at {@code index}, is the one whose numbers may be large. */
    Width(int width, char delimiter, String column, int index, List<Line> sample) {
        this.width = width;
        this.commas = delimiter == ',';
        this.column = column;
        this.index = index;
        this.narrowest =
                sample.stream().mapToInt(line -> line.cells().size()).min().orElse(width);
        this.allSplit = sample.stream().allMatch(this::looksSplit);
    }

    void check(Line line) {
        int cells = line.cells().size();
        if (cells > width && (spills(line) || (commas && hidesASpill(line)))) {
            String counts = "it has " + cells + " cells and the header has " + width;
            throw commas && looksSplit(line)
                    ? new InvalidInput("the row has " + cells + " cells and the header has " + width
                                    + "; if this is one number, write it without the comma")
                            .in("line " + line.number() + ", column " + column + ", '" + Json.quotable(joined(line))
                                    + "'")
                    : line.refused(counts + "; put quotes around a value that holds the delimiter");
        }
    }

    private boolean spills(Line line) {
        for (int i = width; i < line.cells().size(); i++) {
            if (!line.cell(i).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private boolean hidesASpill(Line line) {
        return line.cells().size() > narrowest
                ? looksSplit(line) || line.cell(width - 1).isEmpty()
                : allSplit;
    }

    private boolean looksSplit(Line line) {
        return THOUSANDS.matcher(joined(line)).matches();
    }

    private String joined(Line line) {
        return line.cell(index) + "," + line.cell(index + 1);
    }
}

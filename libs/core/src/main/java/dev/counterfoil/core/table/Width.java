package dev.counterfoil.core.table;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Catches a row whose cells were pushed along by a delimiter inside a value, as by an unquoted {@code 3,500}. That
 * shows as a filled cell past the header's last. Where the row ended in an empty cell it shows only as one more empty
 * cell, which has to be told from a harmless delimiter at the end of a line. Where an ignored column takes it
 * up, the row is no wider than the header, and only the other rows can show it.
 */
final class Width {
    private static final Pattern THOUSANDS = Pattern.compile("[-+$\u2212]*[1-9]\\d{0,2},\\d{3}(\\.\\d+)?");

    private final int width;
    private final boolean commas;
    private final String column;
    private final int index;
    private final int narrowest;
    private final boolean allSplit;

    /** Whether the narrowest row ends in a word, so that a word may be what was pushed along. */
    private final boolean endsInAWord;

    /** Whether the next column is ignored, and has no number that could not be the end of a split one. */
    private final boolean nextIsSpare;

    /** {@code column} is the one whose numbers may be large, and {@code read} gives the index of each that is read. */
    Width(int width, char delimiter, String column, Map<String, Integer> read, List<Line> sample) {
        this.width = width;
        this.commas = delimiter == ',';
        this.column = column;
        this.index = Objects.requireNonNull(read.get(column));
        Optional<Line> shortest =
                sample.stream().min(Comparator.comparingInt(line -> line.cells().size()));
        this.narrowest = shortest.map(line -> line.cells().size()).orElse(width);
        this.endsInAWord =
                shortest.filter(line -> isAWord(line.cell(narrowest - 1))).isPresent();
        this.allSplit = sample.stream().allMatch(this::looksSplit);
        this.nextIsSpare = !read.containsValue(index + 1)
                && sample.stream().allMatch(line -> looksSplit(line) || Numeral.of(line.cell(index + 1)) == null);
    }

    void check(Line line) {
        int cells = line.cells().size();
        if (cells > width && (spills(line) || (commas && hidesASpill(line)))) {
            String counts = "it has " + cells + " cells and the header has " + width;
            throw commas && looksSplit(line)
                    ? new InvalidInput("the row has " + cells + " cells and the header has " + width
                                    + "; if this is one number, write it without the comma")
                            .in(place(line))
                    : line.refused(counts + "; put quotes around a value that holds the delimiter");
        } else if (commas && cells <= width && mayBePushed(line) && looksSplit(line)) {
            throw new InvalidInput("this could be one number or two cells; write it without the comma, or the first as "
                            + line.cell(index) + ".0")
                    .in(place(line));
        }
    }

    private boolean mayBePushed(Line line) {
        return nextIsSpare || (line.cells().size() > narrowest && (endsInAWord || !isAWord(line.cell(narrowest))));
    }

    private static boolean isAWord(String cell) {
        return !cell.isEmpty() && Numeral.of(Numeral.withoutPercent(cell)) == null;
    }

    private String place(Line line) {
        return "line " + line.number() + ", column " + column + ", '" + Json.quotable(joined(line)) + "'";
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

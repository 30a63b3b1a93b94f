package dev.counterfoil.core.log;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Up to 256 consecutive hashes of one level of the tree, as C2SP tlog-tiles names them. Level 0 holds leaves, and each
 * hash of a higher level is the root of a full tile below it.
 *
 * @param level {@link #ENTRIES} for the entries themselves
 */
public record Tile(int level, long index, int width) {
    public static final int ENTRIES = -1;
    public static final int HEIGHT = 8;
    public static final int FULL = 1 << HEIGHT;

    private static final Pattern PATH =
            Pattern.compile("(entries|[0-7])/((?:x\\d{3}/){0,4}\\d{3})(?:\\.p/([1-9]\\d{0,2}))?");

    /** The tile with that index, as wide as it is in a tree of this size. */
    public static Tile in(long size, int level, long index) {
        return new Tile(level, index, (int) Math.min(FULL, hashes(size, level) - index * FULL));
    }

    /** Reads what follows {@code tile/}. A tile has one spelling, and any other names nothing. */
    public static Optional<Tile> at(String path) {
        Matcher parts = PATH.matcher(path);
        if (!parts.matches()) {
            return Optional.empty();
        }
        var tile = new Tile(
                parts.group(1).equals("entries") ? ENTRIES : Integer.parseInt(parts.group(1)),
                Long.parseLong(parts.group(2).replaceAll("\\D", "")),
                parts.group(3) == null ? FULL : Integer.parseInt(parts.group(3)));
        return Optional.of(tile)
                .filter(found -> found.width <= FULL && found.path().equals(path));
    }

    public String path() {
        var number = new StringBuilder("%03d".formatted(index % 1000));
        for (long rest = index / 1000; rest > 0; rest /= 1000) {
            number.insert(0, "x%03d/".formatted(rest % 1000));
        }
        return (level == ENTRIES ? "entries" : level) + "/" + number + (width == FULL ? "" : ".p/" + width);
    }

    /** The place of its first hash in its level. */
    public long first() {
        return index * FULL;
    }

    public boolean existsIn(long size) {
        return first() + width <= hashes(size, level);
    }

    private static long hashes(long size, int level) {
        return size >> (HEIGHT * Math.max(0, level));
    }
}

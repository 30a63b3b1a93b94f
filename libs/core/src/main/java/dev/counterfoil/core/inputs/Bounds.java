package dev.counterfoil.core.inputs;

import dev.counterfoil.core.value.InvalidInput;

/** How large a bundle may be. */
public record Bounds(int bytes, int rows) {
    public static final Bounds OFFLINE = new Bounds(256 * 1024 * 1024, 2_000_000);

    /** Checking one costs far more than reading its row. */
    static final int MOST_SIGNATURES = 20_000;

    static final int MOST_REQUIRED = 1000;

    public void requireSize(long size) {
        if (size > bytes) {
            throw new InvalidInput("the bundle is larger than the limit of " + bytes + " bytes");
        }
    }

    void requireRows(int count) {
        if (count > rows) {
            throw new InvalidInput("the bundle has more than the limit of " + rows + " rows");
        }
    }

    /**
     * Counting line ends is far quicker than reading rows, so a long CSV file is refused without being read. The room
     * beyond the rows is for a title and the header.
     */
    void requireLines(byte[] csv) {
        int lines = 0;
        for (byte each : csv) {
            lines += each == '\n' ? 1 : 0;
        }
        if (lines > rows + 100) {
            throw new InvalidInput("the bundle has " + lines + " lines, and the limit is " + rows + " rows");
        }
    }
}

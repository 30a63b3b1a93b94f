package dev.counterfoil.client;

import dev.counterfoil.core.decision.Link;
import dev.counterfoil.core.log.Unproven;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * The end of a decision log, found without reading the rest.
 *
 * @param hash of its last entry, past any blank lines
 * @param endsLine whether the next byte written would begin a line
 */
record Tail(String hash, boolean endsLine) {
    /** Throws {@link Unproven} if the last entry is torn or altered: to build on it would hide that. */
    static Tail of(FileChannel channel, Path file) throws IOException {
        long size = channel.size();
        for (long window = 4096; window <= 2L * Link.LONGEST_LINE; window *= 2) {
            var bytes = ByteBuffer.allocate((int) Math.min(window, size));
            while (bytes.hasRemaining() && channel.read(bytes, size - bytes.remaining()) >= 0) {
                // Reads until the buffer is full.
            }
            String text = new String(bytes.array(), StandardCharsets.ISO_8859_1);
            String kept = text.stripTrailing();
            int start = kept.lastIndexOf('\n') + 1;
            if (start > 0 || window >= size) {
                return new Tail(
                        kept.isEmpty() ? Link.GENESIS : hashOf(kept.substring(start), file),
                        text.isEmpty() || text.endsWith("\n"));
            }
        }
        throw new Unproven("the last line of " + file + " is too long to be an entry");
    }

    private static String hashOf(String line, Path file) {
        try {
            Link last = Link.parse(line.getBytes(StandardCharsets.ISO_8859_1));
            if (!last.matchesItsHash()) {
                throw new Unproven("its entry_hash does not match its content");
            }
            return last.hash();
        } catch (Unproven damaged) {
            throw new Unproven("nothing is added to " + file + ", because of its last line: " + damaged.getMessage()
                    + ". Move that line to another file, or begin a new log");
        }
    }
}

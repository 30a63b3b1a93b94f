package dev.counterfoil.core.log;

import dev.counterfoil.core.value.Bytes32;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The right edge of a tree: the roots of its perfect subtrees, largest first. It is for one thread. */
public final class Frontier {
    private final List<byte[]> peaks;
    private long size;

    /** A hash that belongs in a tile above level 0, at this place in its level. */
    public record Finished(int level, long place, Bytes32 hash) {}

    public Frontier() {
        this(0, List.of());
    }

    Frontier(long size, List<byte[]> peaks) {
        this.size = size;
        this.peaks = new ArrayList<>(peaks);
    }

    public long size() {
        return size;
    }

    /** Adds an entry, and reports the root of each tile that this fills. */
    public void add(byte[] entry, Consumer<Finished> finished) {
        byte[] hash = Merkle.leaf(entry);
        size++;
        for (int height = 1; height <= Long.numberOfTrailingZeros(size); height++) {
            hash = Merkle.node(peaks.remove(peaks.size() - 1), hash);
            if (height % Tile.HEIGHT == 0) {
                finished.accept(new Finished(height / Tile.HEIGHT, (size >> height) - 1, Bytes32.of(hash)));
            }
        }
        peaks.add(hash);
    }

    public Bytes32 root() {
        byte[] root = peaks.isEmpty() ? Merkle.emptyRoot() : peaks.get(peaks.size() - 1);
        for (int i = peaks.size() - 2; i >= 0; i--) {
            root = Merkle.node(peaks.get(i), root);
        }
        return Bytes32.of(root);
    }
}

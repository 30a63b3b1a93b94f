package dev.counterfoil.core.log;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** A tree of some size, read from its tiles. It remembers those it has read, and is for one thread. */
public final class Tree {
    private final long size;
    private final Function<Tile, List<byte[]>> source;
    private final Map<Tile, List<byte[]>> tiles = new HashMap<>();

    public Tree(long size, Function<Tile, List<byte[]>> source) {
        this.size = size;
        this.source = source;
    }

    /** RFC 9162, section 2.1.3.1. */
    public List<byte[]> inclusion(long index) {
        Objects.checkIndex(index, size);
        var proof = new ArrayDeque<byte[]>();
        long from = 0;
        long to = size;
        while (to - from > 1) {
            long middle = middle(from, to);
            proof.addFirst(index < middle ? hash(middle, to) : hash(from, middle));
            to = index < middle ? middle : to;
            from = index < middle ? from : middle;
        }
        return List.copyOf(proof);
    }

    /** Section 2.1.4.1. From the empty tree, and from this one, the proof is empty. */
    public List<byte[]> consistency(long oldSize) {
        Objects.checkIndex(oldSize, size + 1);
        var proof = new ArrayDeque<byte[]>();
        long from = 0;
        long to = size;
        while (oldSize > 0 && to != oldSize) {
            long middle = middle(from, to);
            proof.addFirst(oldSize <= middle ? hash(middle, to) : hash(from, middle));
            to = oldSize <= middle ? middle : to;
            from = oldSize <= middle ? from : middle;
        }
        if (from > 0) {
            proof.addFirst(hash(from, to));
        }
        return List.copyOf(proof);
    }

    /** All that is needed to go on adding leaves. */
    public Frontier frontier() {
        List<byte[]> peaks = new ArrayList<>();
        for (long from = 0; from < size; from += Long.highestOneBit(size - from)) {
            peaks.add(hash(from, from + Long.highestOneBit(size - from)));
        }
        return new Frontier(size, peaks);
    }

    /** Of the leaves from one index up to, and without, another. They must be those of one node. */
    private byte[] hash(long from, long to) {
        int height = Long.numberOfTrailingZeros(to - from);
        if (Long.bitCount(to - from) > 1 || height % Tile.HEIGHT != 0) {
            long middle = middle(from, to);
            return Merkle.node(hash(from, middle), hash(middle, to));
        }
        long place = from >> height;
        return tiles.computeIfAbsent(Tile.in(size, height / Tile.HEIGHT, place / Tile.FULL), source)
                .get((int) (place % Tile.FULL));
    }

    private static long middle(long from, long to) {
        return from + Long.highestOneBit(to - from - 1);
    }
}

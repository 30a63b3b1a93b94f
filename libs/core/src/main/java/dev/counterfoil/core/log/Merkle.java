package dev.counterfoil.core.log;

import dev.counterfoil.core.value.Hashes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The hashes and the two proofs of RFC 9162, section 2.1. */
public final class Merkle {
    public static final int HASH = 32;

    private Merkle() {}

    public static byte[] emptyRoot() {
        return Hashes.sha256(new byte[0]);
    }

    public static byte[] leaf(byte[] entry) {
        return Hashes.sha256(
                ByteBuffer.allocate(1 + entry.length).put((byte) 0).put(entry).array());
    }

    public static byte[] node(byte[] left, byte[] right) {
        return Hashes.sha256(ByteBuffer.allocate(1 + left.length + right.length)
                .put((byte) 1)
                .put(left)
                .put(right)
                .array());
    }

    /** Hashes or digests that are stored end to end. */
    public static List<byte[]> split(byte[] packed) {
        return IntStream.range(0, packed.length / HASH)
                .mapToObj(i -> Arrays.copyOfRange(packed, i * HASH, (i + 1) * HASH))
                .toList();
    }

    /** Section 2.1.3.2. */
    public static boolean includes(byte[] root, long size, long index, byte[] leaf, List<byte[]> proof) {
        if (index < 0 || index >= size || leaf.length != HASH || !areHashes(proof)) {
            return false;
        }
        var path = new Climb(index, size - 1);
        byte[] hash = leaf;
        for (byte[] sibling : proof) {
            if (path.isAtRoot()) {
                return false;
            }
            hash = path.nextIsOnTheLeft() ? node(sibling, hash) : node(hash, sibling);
        }
        return path.isAtRoot() && Arrays.equals(hash, root);
    }

    /** Section 2.1.4.2. There is no proof from the empty tree, which every tree extends. */
    public static boolean extendsTree(byte[] root, long size, byte[] oldRoot, long oldSize, List<byte[]> proof) {
        if (oldSize <= 0 || oldSize > size || !areHashes(proof)) {
            return false;
        } else if (oldSize == size || proof.isEmpty()) {
            return oldSize == size && proof.isEmpty() && Arrays.equals(root, oldRoot);
        }
        // The old tree is itself a node of the new one if its size is a power of two, and the proof then leaves it out.
        boolean whole = Long.bitCount(oldSize) == 1;
        int height = Long.numberOfTrailingZeros(oldSize);
        var path = new Climb((oldSize - 1) >> height, (size - 1) >> height);
        byte[] older = whole ? oldRoot : proof.get(0);
        byte[] newer = older;
        for (byte[] sibling : proof.subList(whole ? 0 : 1, proof.size())) {
            if (path.isAtRoot()) {
                return false;
            } else if (path.nextIsOnTheLeft()) {
                older = node(sibling, older);
                newer = node(sibling, newer);
            } else {
                newer = node(newer, sibling);
            }
        }
        return path.isAtRoot() && Arrays.equals(older, oldRoot) && Arrays.equals(newer, root);
    }

    private static boolean areHashes(List<byte[]> proof) {
        return proof.stream().allMatch(hash -> hash.length == HASH);
    }

    /** A node's place in its level, and that of the level's last node, on the way up. */
    private static final class Climb {
        private long at;
        private long last;

        Climb(long at, long last) {
            this.at = at;
            this.last = last;
        }

        boolean isAtRoot() {
            return last == 0;
        }

        /** Climbs past the next sibling. A last node without one is carried up as it is. */
        boolean nextIsOnTheLeft() {
            boolean left = at % 2 == 1 || at == last;
            int levels = 1 + (left ? Long.numberOfTrailingZeros(at) : 0);
            at >>= levels;
            last >>= levels;
            return left;
        }
    }
}

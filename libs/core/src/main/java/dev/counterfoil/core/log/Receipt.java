package dev.counterfoil.core.log;

import dev.counterfoil.core.value.Hashes;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Proof that a record is in the log: a C2SP tlog-proof whose {@code extra} is the record, and whose entry its SHA-256. */
public final class Receipt {
    public static final String FORMAT = "c2sp.org/tlog-proof@v1";

    private final byte[] record;
    private final long index;
    private final List<byte[]> proof;
    private final Note checkpoint;

    public Receipt(byte[] record, long index, List<byte[]> proof, Note checkpoint) {
        this.record = record;
        this.index = index;
        this.proof = proof;
        this.checkpoint = checkpoint;
    }

    public static Receipt parse(String text) {
        var malformed = new Unproven("it is not a well-formed " + FORMAT + " with a record");
        int blank = text.indexOf("\n\n");
        List<String> lines = text.substring(0, Math.max(0, blank)).lines().toList();
        if (lines.size() < 3
                || !lines.get(0).equals(FORMAT)
                || !lines.get(1).startsWith("extra ")
                || !lines.get(2).matches("index (0|[1-9]\\d{0,17})")) {
            throw malformed;
        }
        return new Receipt(
                Base64s.decode(lines.get(1).substring("extra ".length())).orElseThrow(() -> malformed),
                Long.parseLong(lines.get(2).substring("index ".length())),
                lines.stream()
                        .skip(3)
                        .map(line -> Base64s.decode(line).orElseThrow(() -> malformed))
                        .toList(),
                new Note(text.substring(blank + 2)));
    }

    public String text() {
        return Stream.concat(
                        Stream.of(FORMAT, "extra " + Base64s.encode(record), "index " + index),
                        proof.stream().map(Base64s::encode))
                .collect(Collectors.joining("\n", "", "\n\n" + checkpoint.signed()));
    }

    /** Gives the checkpoint that the record is under, or throws {@link Unproven}. */
    public Checkpoint verify(List<NoteKey> keys) {
        Checkpoint tree = Checkpoint.open(checkpoint, keys);
        if (!Merkle.includes(tree.root().bytes(), tree.size(), index, Merkle.leaf(Hashes.sha256(record)), proof)) {
            throw new Unproven("the record is not entry " + index + " of the signed tree");
        }
        return tree;
    }

    public byte[] record() {
        return record.clone();
    }

    public long index() {
        return index;
    }
}

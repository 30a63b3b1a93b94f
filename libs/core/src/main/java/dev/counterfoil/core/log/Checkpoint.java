package dev.counterfoil.core.log;

import dev.counterfoil.core.value.Bytes32;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A log's word on its tree, as C2SP tlog-checkpoint has it. */
public record Checkpoint(String origin, long size, Bytes32 root) {
    private static final Pattern TEXT = Pattern.compile("(?d)(.+)\n(0|[1-9]\\d{0,17})\n(.+)\n(?s:.*)");

    /** Only the keys that bear the checkpoint's own origin can vouch for it. */
    public static Checkpoint open(Note note, List<NoteKey> keys) {
        Checkpoint checkpoint = unchecked(note);
        note.open(keys.stream()
                .filter(key -> key.name().equals(checkpoint.origin))
                .toList());
        return checkpoint;
    }

    /** What a note says, whoever signed it. */
    public static Checkpoint unchecked(Note note) {
        Matcher lines = TEXT.matcher(note.unchecked());
        byte[] root = lines.matches() ? Base64s.decode(lines.group(3)).orElse(new byte[0]) : new byte[0];
        if (root.length != Merkle.HASH) {
            throw new Unproven("the note is not a checkpoint: an origin, a size and a root");
        }
        return new Checkpoint(lines.group(1), Long.parseLong(lines.group(2)), Bytes32.of(root));
    }

    /** Whether this tree is the other with nothing but entries added. */
    public boolean continues(Checkpoint older, List<byte[]> proof) {
        return older.size == 0
                ? older.root.equals(Bytes32.of(Merkle.emptyRoot()))
                : Merkle.extendsTree(root.bytes(), size, older.root.bytes(), older.size, proof);
    }

    String text() {
        return origin + "\n" + size + "\n" + Base64s.encode(root.bytes()) + "\n";
    }
}

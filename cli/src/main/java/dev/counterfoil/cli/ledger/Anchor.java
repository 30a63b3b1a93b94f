package dev.counterfoil.cli.ledger;

import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Unproven;
import java.util.ArrayList;
import java.util.List;

/**
 * A checkpoint that is held somewhere other than on the server.
 *
 * @param place where, in words that hold no credential
 */
public record Anchor(String place, Note checkpoint) {
    static final String AUDITED = "the last audit";

    /**
     * Those that the log has signed. Anyone who can write to a place may have put anything there, for good, and that must
     * not convict the log or stop its anchoring.
     */
    static List<Anchor> signed(List<Anchor> found, List<NoteKey> keys) {
        List<Anchor> signed = new ArrayList<>();
        for (Anchor anchor : found) {
            try {
                anchor.open(keys);
                signed.add(anchor);
            } catch (Unproven foreign) {
                Terminal.note("Passing over " + foreign.getMessage());
            }
        }
        return signed;
    }

    public Checkpoint open(List<NoteKey> keys) {
        try {
            return Checkpoint.open(checkpoint, keys);
        } catch (Unproven forged) {
            throw new Unproven(place + ": " + forged.getMessage());
        }
    }

    /** The origin as part of a file's name. */
    static String slug(String origin) {
        return origin.replaceAll("[^A-Za-z0-9-]", "_");
    }
}

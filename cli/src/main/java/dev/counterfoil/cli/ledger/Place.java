package dev.counterfoil.cli.ledger;

import dev.counterfoil.core.log.Note;
import java.io.IOException;
import java.util.List;

/** Somewhere outside the operator's reach to rewrite, where checkpoints are kept. */
interface Place {
    /** One word, such as {@code git}. */
    String kind();

    /** Every checkpoint that was ever put there for this origin, as far as it can be read back. */
    List<Anchor> read(String origin) throws IOException;

    /** Returns once the place has it. */
    Anchor put(Note checkpoint) throws IOException;
}

package dev.counterfoil.indexer.backfill;

import dev.counterfoil.indexer.node.Reader;
import dev.counterfoil.indexer.store.Cursor;
import java.util.function.BooleanSupplier;

/** One kind of work behind the head. Calls block. */
public interface Chore {
    /**
     * Does a few seconds of it at most.
     *
     * @param goOn false once the step should wind up
     */
    Result step(Cursor cursor, Reader reader, BooleanSupplier goOn);

    /** How a step ended. */
    enum Result {
        NOTHING_TO_DO,
        PROGRESS,
        /** The answer brought what an earlier one had left out. The same node is to be asked again. */
        MENDED,
        /** The answer lacked what is stored. Another node is to be asked. */
        DOUBT
    }
}

package dev.counterfoil.blast.store;

import dev.counterfoil.core.blast.Leads;
import dev.counterfoil.core.blast.Stretch;
import org.jspecify.annotations.Nullable;

/**
 * What earlier scans of a wallet's logs found. It is stored and replaced whole, so it never claims blocks whose leads
 * it lacks.
 *
 * @param allTokens false if some of the blocks were searched for the listed tokens alone
 */
public record Memory(@Nullable Stretch scanned, boolean allTokens, Leads leads) {
    public static final Memory NONE = new Memory(null, true, Leads.NONE);
}

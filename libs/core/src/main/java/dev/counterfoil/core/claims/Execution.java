package dev.counterfoil.core.claims;

import dev.counterfoil.core.value.Address;
import java.util.List;

/** What a cited transaction did, as far as a node shows it without a trace. */
public record Execution(boolean succeeded, Address sender, Ran ran, List<Movement> movements) {
    /** The code that it ran, by whose native coin that could pass on unseen. */
    public enum Ran {
        /** Nobody's: it was a plain transfer, or called a listed token. */
        NOTHING_HIDDEN,
        /** The transaction's value, or a smart account's own. */
        A_CONTRACT,
        /** The sender's too: it called itself, as under EIP-7702, or created a contract. */
        SENDERS_CODE
    }
}

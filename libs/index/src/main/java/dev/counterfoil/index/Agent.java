package dev.counterfoil.index;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Untrusted;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whose payments are meant: an operator's private enrolment, or a public ERC-8004 registration. */
public sealed interface Agent {
    /** The wallets whose payments are the agent's now. */
    List<Address> wallets();

    /** An agent that an operator enrolled. Its wallets are the same on every chain. */
    record Enrolled(
            long id, long operatorId, String name, @Nullable String policyName, boolean paused, List<Address> wallets)
            implements Agent {}

    /**
     * A token of the identity registry.
     *
     * @param wallets leaves out an owner who received the token and has not acted on it
     * @param bindings oldest first; the current ones and the newest others, {@link #MOST_BINDINGS} in all
     */
    record Registered(
            long chainId,
            BigInteger tokenId,
            Address owner,
            List<Address> wallets,
            @Nullable Untrusted name,
            @Nullable String slug,
            List<Binding> bindings)
            implements Agent {
        public static final int MOST_BINDINGS = 32;

        /** Whether older bindings may have been left out, in which case its history is never called complete. */
        public boolean lacksBindings() {
            return bindings.size() >= MOST_BINDINGS;
        }
    }
}

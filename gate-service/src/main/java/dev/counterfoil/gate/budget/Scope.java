package dev.counterfoil.gate.budget;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.policy.Window.Per;
import dev.counterfoil.core.value.Address;
import org.jspecify.annotations.Nullable;

/**
 * Whose payments a tally adds up. Mainnets are summed, and so are test networks, never the two together.
 *
 * @param agentId zero for all the operator's agents
 */
record Scope(
        long operatorId,
        long agentId,
        boolean testnet,
        Per per,
        @Nullable Address payee,
        String connection) {
    /** As {@code gate.scopes} gives it. */
    byte[] facet() {
        return payee == null ? connection.getBytes(UTF_8) : payee.bytes();
    }
}

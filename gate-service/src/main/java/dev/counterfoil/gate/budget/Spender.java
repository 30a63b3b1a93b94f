package dev.counterfoil.gate.budget;

import dev.counterfoil.core.policy.Window.Per;
import dev.counterfoil.core.value.Address;

/**
 * An enrolled agent paying someone.
 *
 * @param connection empty for a payment that came over none
 */
public record Spender(long operatorId, long agentId, long chainId, boolean testnet, Address payee, String connection) {
    Scope scope(Per per) {
        return new Scope(
                operatorId,
                per == Per.OPERATOR ? 0 : agentId,
                testnet,
                per,
                per == Per.PAYEE ? payee : null,
                per == Per.CONNECTION ? connection : "");
    }
}

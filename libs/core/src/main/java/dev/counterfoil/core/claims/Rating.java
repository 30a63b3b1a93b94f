package dev.counterfoil.core.claims;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;

/**
 * What the chain says of one feedback.
 *
 * @param registry the identity registry that holds the agent
 */
public record Rating(long chainId, Address registry, BigInteger agentId, Address client, Bytes32 hash) {
    boolean hasHash() {
        return new BigInteger(1, hash.bytes()).signum() != 0;
    }
}

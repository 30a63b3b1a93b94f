package dev.counterfoil.indexer.claims;

import dev.counterfoil.core.value.Bytes32;

/** A lane holds the claims that wait for the same thing, so that what is slow holds up only its own. */
final class Lanes {
    /** Lanes that wait for nothing, or for a node of ours. There are few, and all may run at once. */
    static final String OURS = "chain:";

    static final String HOSTS = "host:";

    /** Where every claim starts. Those that need neither a host nor a node stay. */
    static final String INLINE = OURS + "inline";

    /** Calls made at the same time share a request to the node. */
    private static final int PER_NODE = 8;

    private Lanes() {}

    static String ofHost(String host) {
        return HOSTS + host;
    }

    static String ofNode(long chainId, Bytes32 claim) {
        return OURS + chainId + ":" + Math.floorMod(claim.bytes()[0], PER_NODE);
    }
}

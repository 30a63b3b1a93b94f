package dev.counterfoil.chain.rpc;

/** One URL of a chain, and what has been learnt about it. */
final class Node {
    final Endpoint endpoint;
    final Pace pace = new Pace();
    final Limit batch = new Limit(50, 50);
    final Limit span = new Limit(10_000, 1_000_000);

    /** Whether it has named the right chain since it last failed. */
    boolean verified;

    /** So that an outage is logged once. */
    boolean reportedDown;

    Node(Endpoint endpoint) {
        this.endpoint = endpoint;
    }
}

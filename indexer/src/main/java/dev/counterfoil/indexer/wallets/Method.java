package dev.counterfoil.indexer.wallets;

/** The two ways to get wallets' logs from a node. */
public enum Method {
    /** The wallets are named in topic filters: two calls for each thousand, and only their logs come back. */
    BY_WALLET,
    /** All the tokens' logs are read, and ours are picked out. */
    WHOLE;

    /** Addresses in one filter. */
    public static final int AT_ONCE = 1000;

    /** Fetching and parsing this many logs is reckoned to cost as much as one more call. */
    private static final double LOGS_PER_CALL = 2000;

    /**
     * The cheaper one, in calls for each block.
     *
     * @param span the blocks that the node allows in one call
     * @param density the tokens' logs in a block
     */
    static Method cheaper(int wallets, long span, double density) {
        double byWallet = 2 * Math.ceil((double) wallets / AT_ONCE) / span;
        double whole = 1.0 / span + density / LOGS_PER_CALL;
        return whole < byWallet ? WHOLE : BY_WALLET;
    }
}

package dev.counterfoil.index;

import dev.counterfoil.platform.access.Access;

/** The notifications about the index, and their keys. Those of one commit arrive together, in the order sent. */
public final class Topics {
    /** Sent by the Gate with an agent's id, on any change to the agent or its wallets. */
    public static final String AGENT = Access.AGENT_CHANGED;

    /** {@code chainId}: the cursor moved, or was seen to be at the head still. */
    public static final String HEAD = "head";

    /** {@code chainId}: blocks were taken back, or the chain's index began again. */
    public static final String REORG = "reorg";

    /** {@code chainId:0xaddress:block}: an issuer froze or released the address. */
    public static final String FREEZE = "freeze";

    /** {@code chainId}: {@link Outflows} has something new. */
    public static final String OUTFLOWS = "outflows";

    /** {@code chainId:0xaddress}: the wallet's coverage changed; with a {@link Scope} for an address, that of many. */
    public static final String COVERAGE = "coverage";

    /** {@code chainId:0xaddress}: the wallet has transfers or approvals in new blocks. */
    public static final String TRANSFERS = "transfers";

    /** {@code chainId:reference}: the token id, slug or wallet may now name something else; {@link #ANY} for all. */
    public static final String REGISTRY = "registry";

    /** {@code chainId}: feedback was stored, at the head or behind it. */
    public static final String FEEDBACK = "feedback";

    /** {@code chainId:block:freshAt}: everything that the commit changed has been announced. */
    public static final String INDEXED = "indexed";

    /** {@code chainId}, sent by the Watch: rows of {@code watch.agent} have a new serial. */
    public static final String SCORED = "scored";

    /** {@code chainId:0xaddress}: the wallet's blast radius was measured; {@link #ANY} for that of many. */
    public static final String BLAST = "blast";

    /** {@code chainId:tokenId}: the registration became ranked, or stopped being. */
    public static final String RANK = "rank";

    public static final String ANY = "*";

    private Topics() {}

    public static long chain(String key) {
        return Long.parseLong(key.substring(0, key.indexOf(':')));
    }

    public static String afterChain(String key) {
        return key.substring(key.indexOf(':') + 1);
    }
}

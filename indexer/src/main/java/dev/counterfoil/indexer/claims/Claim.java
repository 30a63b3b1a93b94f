package dev.counterfoil.indexer.claims;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A claim that is due, as it stood when it was taken up.
 *
 * @param head the newest indexed block of its chain
 * @param uri null if it is longer than {@link #LONGEST_URI}
 */
@SuppressWarnings("ArrayRecordComponent") // A URI is read, never compared, and too large to copy freely.
record Claim(Ticket ticket, Origin origin, long head, Bytes32 hash, byte @Nullable [] uri) {
    static final int LONGEST_URI = 2 << 20;

    /** The claim's row in {@code finding.claim}. It may be written only while its turn is still this one. */
    record Ticket(Bytes32 id, long turn, int misses, boolean provisional) {}

    /** The feedback that makes the claim. */
    record Origin(
            long chain,
            BigInteger agentId,
            Address client,
            BigInteger index,
            Bytes32 txHash,
            long block,
            int logIndex) {}
}

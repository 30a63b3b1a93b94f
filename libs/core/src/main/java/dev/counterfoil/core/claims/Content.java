package dev.counterfoil.core.claims;

import java.util.Map;

/**
 * The bytes that a feedback's URI gave.
 *
 * @param wrappings other bytes that hold all of the content and may have been hashed in its place
 */
@SuppressWarnings("ArrayRecordComponent") // Content is read, never compared, and too large to copy freely.
public record Content(byte[] bytes, Source source, Map<Commitment, byte[]> wrappings) {
    public enum Source {
        /** The URI itself, which is on chain. */
        INLINE,
        VERIFIED_CID,
        /** A gateway's word for what a CID holds. */
        UNVERIFIED_CID,
        /** A host, which can serve something else tomorrow. */
        MUTABLE
    }
}

package dev.counterfoil.index;

import java.time.Instant;

/**
 * The newest indexed block of a chain.
 *
 * @param freshAt the block's time; on a chain that mines on demand, when the indexer last saw that it was the newest
 */
public record Head(long block, Instant freshAt) {
    /** The key of {@link Topics#INDEXED}. */
    public String key(long chainId) {
        return chainId + ":" + block + ":" + freshAt;
    }

    static Head ofKey(String key) {
        String[] parts = key.split(":", 3);
        return new Head(Long.parseLong(parts[1]), Instant.parse(parts[2]));
    }
}

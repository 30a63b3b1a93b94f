package dev.counterfoil.indexer.registry;

import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened to a token of the identity registry.
 *
 * @param actor a transfer's sender, a registration's owner, or who updated a URI
 * @param address a transfer's recipient, or the agent wallet (null when cleared)
 */
record RegistryEvent(
        long block,
        int logIndex,
        Bytes32 txHash,
        BigInteger tokenId,
        Kind kind,
        @Nullable Address actor,
        @Nullable Address address) {
    enum Kind {
        TRANSFER,
        REGISTERED,
        URI_UPDATED,
        WALLET_SET,
        METADATA_SET
    }

    long position() {
        return Counterparty.position(block, logIndex);
    }
}

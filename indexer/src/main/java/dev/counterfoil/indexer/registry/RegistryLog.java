package dev.counterfoil.indexer.registry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.counterfoil.chain.Abi;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.indexer.registry.RegistryEvent.Kind;
import io.vertx.core.buffer.Buffer;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A decoded log of the identity registry. Strings stay bytes, and are null where the data is malformed. */
record RegistryLog(
        RegistryEvent event,
        @Nullable Buffer key,
        @Nullable Buffer value,
        @Nullable Bytes32 uriHash,
        @Nullable String name) {
    static final Bytes32 REGISTERED = Abi.hash("Registered(uint256,string,address)");
    static final Bytes32 URI_UPDATED = Abi.hash("URIUpdated(uint256,string,address)");
    static final Bytes32 METADATA_SET = Abi.hash("MetadataSet(uint256,string,string,bytes)");

    /** Empty for any other event or shape. It throws for no log. */
    static Optional<RegistryLog> of(Log log) {
        List<Bytes32> topics = log.topics();
        if (topics.size() == 4 && topics.get(0).equals(TokenEvent.TRANSFER)) {
            var event = event(
                    log,
                    3,
                    Kind.TRANSFER,
                    topics.get(1).address(),
                    topics.get(2).address());
            return Optional.of(new RegistryLog(event, null, null, null, null));
        }
        if (topics.size() != 3) {
            return Optional.empty();
        }
        Bytes32 signature = topics.get(0);
        if (signature.equals(REGISTERED) || signature.equals(URI_UPDATED)) {
            Kind kind = signature.equals(REGISTERED) ? Kind.REGISTERED : Kind.URI_UPDATED;
            var event = event(log, 1, kind, topics.get(2).address(), null);
            return Optional.of(withUri(event, Words.bytes(log.bytes(), 0)));
        }
        return signature.equals(METADATA_SET) ? Optional.of(metadata(log)) : Optional.empty();
    }

    private static RegistryLog withUri(RegistryEvent event, @Nullable Buffer uri) {
        if (uri == null || uri.length() == 0) {
            return new RegistryLog(event, null, uri, null, null);
        }
        byte[] bytes = uri.getBytes();
        return new RegistryLog(
                event,
                null,
                uri,
                Bytes32.of(Hashes.keccak256(bytes)),
                InlineDocument.name(bytes).orElse(null));
    }

    private static RegistryLog metadata(Log log) {
        byte[] data = log.bytes();
        Buffer key = Words.bytes(data, 0);
        Buffer value = Words.bytes(data, 1);
        if (key == null || !key.toString(ISO_8859_1).equals("agentWallet")) {
            return new RegistryLog(event(log, 1, Kind.METADATA_SET, null, null), key, value, null, null);
        }
        Address wallet = value != null && value.length() == 20 ? Address.of(value.getBytes()) : null;
        return new RegistryLog(
                event(log, 1, Kind.WALLET_SET, null, Address.ZERO.equals(wallet) ? null : wallet),
                key,
                value,
                null,
                null);
    }

    private static RegistryEvent event(
            Log log, int idTopic, Kind kind, @Nullable Address actor, @Nullable Address address) {
        var tokenId = new BigInteger(1, log.topics().get(idTopic).bytes());
        return new RegistryEvent(log.block(), (int) log.index(), log.txHash(), tokenId, kind, actor, address);
    }
}

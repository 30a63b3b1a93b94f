package dev.counterfoil.indexer.registry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.counterfoil.chain.Abi;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.indexer.registry.RegistryEvent.Kind;
import io.vertx.core.buffer.Buffer;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A decoded log of the identity registry. Strings stay bytes, and are null where the data is malformed. */
record RegistryLog(
        RegistryEvent event, @Nullable Buffer key, @Nullable Buffer value) {
    static final Bytes32 REGISTERED = Abi.hash("Registered(uint256,string,address)");
    static final Bytes32 URI_UPDATED = Abi.hash("URIUpdated(uint256,string,address)");
    static final Bytes32 METADATA_SET = Abi.hash("MetadataSet(uint256,string,string,bytes)");

    private static final int WORD = 32;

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
            return Optional.of(new RegistryLog(event, null, null));
        }
        if (topics.size() != 3) {
            return Optional.empty();
        }
        Bytes32 signature = topics.get(0);
        if (signature.equals(REGISTERED) || signature.equals(URI_UPDATED)) {
            Kind kind = signature.equals(REGISTERED) ? Kind.REGISTERED : Kind.URI_UPDATED;
            var event = event(log, 1, kind, topics.get(2).address(), null);
            return Optional.of(new RegistryLog(event, null, parameter(log.bytes(), 0)));
        }
        return signature.equals(METADATA_SET) ? Optional.of(metadata(log)) : Optional.empty();
    }

    private static RegistryLog metadata(Log log) {
        byte[] data = log.bytes();
        Buffer key = parameter(data, 0);
        Buffer value = parameter(data, 1);
        if (key == null || !key.toString(ISO_8859_1).equals("agentWallet")) {
            return new RegistryLog(event(log, 1, Kind.METADATA_SET, null, null), key, value);
        }
        Address wallet = value != null && value.length() == 20 ? Address.of(value.getBytes()) : null;
        return new RegistryLog(
                event(log, 1, Kind.WALLET_SET, null, Address.ZERO.equals(wallet) ? null : wallet), key, value);
    }

    private static RegistryEvent event(
            Log log, int idTopic, Kind kind, @Nullable Address actor, @Nullable Address address) {
        var tokenId = new BigInteger(1, log.topics().get(idTopic).bytes());
        return new RegistryEvent(log.block(), (int) log.index(), log.txHash(), tokenId, kind, actor, address);
    }

    private static @Nullable Buffer parameter(byte[] data, int index) {
        int offset = smallNumber(data, index * WORD);
        int length = offset < 0 ? -1 : smallNumber(data, offset);
        return length < 0 || length > data.length - offset - WORD
                ? null
                : Buffer.buffer(length).appendBytes(data, offset + WORD, length);
    }

    /** The word at {@code at}, or -1 if there is none or it is too large to be a size. */
    private static int smallNumber(byte[] data, int at) {
        if (at > data.length - WORD) {
            return -1;
        }
        var number = new BigInteger(1, data, at, WORD);
        return number.bitLength() < Integer.SIZE ? number.intValue() : -1;
    }
}

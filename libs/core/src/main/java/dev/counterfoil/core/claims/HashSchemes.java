package dev.counterfoil.core.claims;

import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Rendering;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Supplier;
import org.bouncycastle.jcajce.provider.digest.SHA3;
import org.jspecify.annotations.Nullable;

/** The ways in which publishers turn a document into a feedback's hash. */
final class HashSchemes {
    private HashSchemes() {}

    /** The scheme that gives the hash, noting each one tried. They go from the one that covers most to the least. */
    static @Nullable Commitment match(Bytes32 hash, Content content, Body body, Notes notes) {
        for (var scheme : schemes(content, body).entrySet()) {
            Bytes32 computed = Bytes32.of(scheme.getValue().get());
            notes.computed(scheme.getKey(), computed);
            if (computed.equals(hash)) {
                return scheme.getKey();
            }
        }
        return null;
    }

    private static Map<Commitment, Supplier<byte[]>> schemes(Content content, Body body) {
        Map<Commitment, Supplier<byte[]>> schemes = new EnumMap<>(Commitment.class);
        schemes.put(Commitment.KECCAK256, () -> Hashes.keccak256(content.bytes()));
        schemes.put(Commitment.SHA3_256, () -> sha3(content.bytes()));
        content.wrappings().forEach((scheme, bytes) -> schemes.put(scheme, () -> Hashes.keccak256(bytes)));
        if (body instanceof Body.Tree tree) {
            var json = tree.json();
            schemes.put(Commitment.SORTED_COMPACT, () -> Hashes.keccak256(Rendering.PYTHON_COMPACT.of(json)));
            schemes.put(Commitment.SORTED_COMPACT_SHA3_256, () -> sha3(Rendering.PYTHON_COMPACT.of(json)));
            schemes.put(Commitment.SORTED_COMPACT_JAVASCRIPT, () -> Hashes.keccak256(Rendering.JAVASCRIPT.of(json)));
            schemes.put(Commitment.AGENT0_PYTHON, () -> Hashes.keccak256(Rendering.PYTHON.of(json)));
            schemes.put(
                    Commitment.AGENT0_TYPESCRIPT,
                    () -> Hashes.keccak256(Rendering.topLevelKeysOf(json).of(json)));
        }
        return schemes;
    }

    private static byte[] sha3(byte[] bytes) {
        return new SHA3.Digest256().digest(bytes);
    }
}

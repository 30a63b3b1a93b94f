package dev.counterfoil.chain.probe;

import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.facts.CodeTraits;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import io.smallrye.mutiny.Uni;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The code seen lately, so that a thousand copies of one wallet cost one download. For the chain's thread only. */
final class CodeBook {
    private static final int MOST_KEPT = 20_000;

    /** No contract starts with this byte (EIP-3541), so code that does is a delegation. */
    private static final byte DESIGNATOR = (byte) 0xef;

    private final Rpc rpc;
    private final Map<Bytes32, CodeTraits> byHash = recent();
    private final Map<Address, Bytes32> contracts = recent();
    private final Map<Download, Uni<Bytes32>> downloading = new HashMap<>();

    private record Download(Address address, Priority priority) {}

    CodeBook(Rpc rpc) {
        this.rpc = rpc;
    }

    @Nullable
    CodeTraits find(Bytes32 hash) {
        return byHash.get(hash);
    }

    Bytes32 add(byte[] code) {
        Bytes32 hash = Bytes32.of(Hashes.keccak256(code));
        byHash.computeIfAbsent(hash, unseen -> CodeTraits.of(code));
        return hash;
    }

    /** Of the code now at an address. A deployed contract's cannot change (EIP-6780), so it is read only once. */
    Uni<CodeTraits> at(Address address, Priority priority) {
        CodeTraits known = byHash.get(contracts.get(address));
        return known != null
                ? Uni.createFrom().item(known)
                : download(address, priority).map(byHash::get);
    }

    /** Reads the code at an address into the book, and gives its hash. */
    Uni<Bytes32> download(Address address, Priority priority) {
        return downloading.computeIfAbsent(
                new Download(address, priority), key -> rpc.code(address, Rpc.LATEST, priority)
                        .map(code -> {
                            Bytes32 hash = add(code);
                            if (code.length > 0 && code[0] != DESIGNATOR) {
                                contracts.put(address, hash);
                            }
                            return hash;
                        })
                        .onTermination()
                        .invoke(() -> downloading.remove(key))
                        .memoize()
                        .indefinitely());
    }

    private static <K, V> Map<K, V> recent() {
        return new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
                return size() > MOST_KEPT;
            }
        };
    }
}

package dev.counterfoil.devnet;

import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Json;
import java.util.Base64;

/** What a registry is told of a file: where it is, and the keccak256 of its bytes. */
public record Document(String uri, Bytes32 hash) {
    public static final Document NONE = new Document("", Bytes32.of(new byte[32]));

    /** This value as JSON, inside a {@code data:} URI. */
    public static Document inline(Object content) {
        byte[] json = Json.write(content);
        return new Document(
                "data:application/json;base64," + Base64.getEncoder().encodeToString(json),
                Bytes32.of(Hashes.keccak256(json)));
    }
}

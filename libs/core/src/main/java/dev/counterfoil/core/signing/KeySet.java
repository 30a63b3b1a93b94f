package dev.counterfoil.core.signing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.util.List;
import java.util.Optional;

/** Public keys, written and read as a JWK Set (RFC 7517, RFC 8037). */
public record KeySet(List<VerifyingKey> keys) {
    /** Keys of other kinds are passed over, as RFC 7517 asks. */
    public static KeySet read(JsonNode jwks) {
        List<VerifyingKey> keys = jwks.path("keys")
                .valueStream()
                .filter(jwk -> jwk.path("kty").asText().equals("OKP")
                        && jwk.path("crv").asText().equals("Ed25519"))
                .map(jwk -> VerifyingKey.of(Base64Url.decode(jwk.path("x").asText())))
                .toList();
        if (!jwks.path("keys").isArray()) {
            throw new InvalidInput("expected a JWK Set, which has a list named keys");
        }
        return new KeySet(keys);
    }

    public JsonNode json() {
        ObjectNode jwks = Json.MAPPER.createObjectNode();
        var list = jwks.putArray("keys");
        keys.forEach(key -> list.addObject()
                .put("kty", "OKP")
                .put("crv", "Ed25519")
                .put("x", Base64Url.encode(key.bytes()))
                .put("kid", key.id())
                .put("alg", Jws.EDDSA)
                .put("use", "sig"));
        return jwks;
    }

    Optional<VerifyingKey> find(String id) {
        return keys.stream().filter(key -> key.id().equals(id)).findFirst();
    }
}

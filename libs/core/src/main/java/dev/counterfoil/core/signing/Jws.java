package dev.counterfoil.core.signing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.signing.Rejected.Fault;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import org.jspecify.annotations.Nullable;

/**
 * A JWS in compact form (RFC 7515), signed with EdDSA. Every kind of document has its own {@code typ}, so that one
 * cannot be taken for another.
 */
public record Jws(@JsonValue String compact) {
    static final String EDDSA = "EdDSA";
    private static final String NONE = "none";

    /** With no key it is an unsecured JWS, which {@link #open} always rejects. */
    public static Jws of(String type, Object claims, @Nullable SigningKey key) {
        ObjectNode header = Json.MAPPER
                .createObjectNode()
                .put("alg", key == null ? NONE : EDDSA)
                .put("typ", type);
        if (key != null) {
            header.put("kid", key.verifyingKey().id());
        }
        String signed = Base64Url.encode(Json.write(header)) + "." + Base64Url.encode(Json.write(claims));
        return new Jws(signed + "." + (key == null ? "" : Base64Url.encode(key.sign(signed.getBytes(UTF_8)))));
    }

    /** Whether the text has three parts, whatever they hold. */
    public static boolean hasShape(String text) {
        return text.matches("[\\w=+/-]+\\.[\\w=+/-]+\\.[\\w=+/-]*");
    }

    public boolean isSigned() {
        return !compact.endsWith(".");
    }

    /** The claims, if one of the keys signed them as this type. No claim is read before the signature is checked. */
    public <T> T open(String type, KeySet keys, Class<T> claims) throws Rejected {
        try {
            if (!hasShape(compact)) {
                throw new InvalidInput("a JWS has three parts");
            }
            JsonNode header = Json.read(part(0), JsonNode.class);
            if (!isSigned() || header.path("alg").asText().equals(NONE)) {
                throw new Rejected(Fault.UNSIGNED, "is not signed");
            } else if (!header.path("alg").asText().equals(EDDSA) || header.size() != 3) {
                throw new InvalidInput("its header is not alg EdDSA with a typ and a kid");
            }
            VerifyingKey key = keys.find(header.path("kid").asText())
                    .orElseThrow(() -> new Rejected(
                            Fault.UNKNOWN_KEY,
                            "names a key that is not among those given: it is another issuer's, withdrawn, or newer"));
            if (!key.accepts(compact.substring(0, compact.lastIndexOf('.')).getBytes(UTF_8), part(2))) {
                throw new InvalidInput("its signature does not match");
            } else if (!header.path("typ").asText().equals(type)) {
                throw new Rejected(Fault.WRONG_TYPE, "is another kind of document than " + type);
            }
        } catch (InvalidInput e) {
            throw new Rejected(Fault.ALTERED, "was altered or damaged: " + e.getMessage());
        }
        return unchecked(claims);
    }

    /** The claims of a document that comes from our own store. */
    public <T> T unchecked(Class<T> claims) {
        return Json.read(part(1), claims);
    }

    private byte[] part(int index) {
        return Base64Url.decode(compact.split("\\.", -1)[index]);
    }
}

package dev.counterfoil.core.signing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.InvalidInput;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** An Ed25519 public key. */
public final class VerifyingKey {
    private final byte[] point;
    private final String id;

    private VerifyingKey(byte[] point) {
        this.point = point;
        String members = "{\"crv\":\"Ed25519\",\"kty\":\"OKP\",\"x\":\"" + Base64Url.encode(point) + "\"}";
        this.id = Base64Url.encode(Hashes.sha256(members.getBytes(UTF_8)));
    }

    /** Refuses a point of small order, under which anyone could sign. */
    public static VerifyingKey of(byte[] point) {
        if (point.length != Ed25519.PUBLIC_KEY_SIZE || !Ed25519.validatePublicKeyFull(point, 0)) {
            throw new InvalidInput("this is not an Ed25519 public key");
        }
        return new VerifyingKey(point.clone());
    }

    public byte[] bytes() {
        return point.clone();
    }

    /** Its JWK thumbprint (RFC 7638), so that every replica gives one key the same name. */
    public String id() {
        return id;
    }

    public boolean accepts(byte[] message, byte[] signature) {
        return signature.length == Ed25519.SIGNATURE_SIZE
                && Ed25519.verify(signature, 0, point, 0, message, 0, message.length);
    }
}

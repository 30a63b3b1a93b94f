package dev.counterfoil.core.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;

/** Signs a log's checkpoints with Ed25519 and with ECDSA on P-256. The second key is derived from the first. */
public final class Notary {
    private final String origin;
    private final SigningKey ed25519;
    private final ECPrivateKeyParameters p256;
    private final List<NoteKey> keys;

    public Notary(String origin, SigningKey key) {
        var curve = new ECDomainParameters(CustomNamedCurves.getByName("secp256r1"));
        byte[] seed = Hashes.sha256(Base64s.join("counterfoil log P-256\n".getBytes(UTF_8), key.pem()));
        BigInteger scalar = new BigInteger(1, seed)
                .mod(curve.getN().subtract(BigInteger.ONE))
                .add(BigInteger.ONE);
        byte[] point =
                new FixedPointCombMultiplier().multiply(curve.getG(), scalar).getEncoded(false);
        this.origin = origin;
        this.ed25519 = key;
        this.p256 = new ECPrivateKeyParameters(scalar, curve);
        this.keys = List.of(
                new NoteKey(origin, NoteKey.ED25519, key.verifyingKey().bytes()),
                new NoteKey(origin, NoteKey.ECDSA, Base64s.join(HexFormat.of().parseHex(NoteKey.P256_PREFIX), point)));
    }

    public String origin() {
        return origin;
    }

    public List<NoteKey> keys() {
        return keys;
    }

    public Note sign(long size, Bytes32 root) {
        String text = new Checkpoint(origin, size, root).text();
        byte[] bytes = text.getBytes(UTF_8);
        return new Note(text + "\n" + line(keys.get(0), ed25519.sign(bytes))
                + line(keys.get(1), NoteKey.ecdsa(true, p256, bytes).generateSignature()));
    }

    /** A JWS cannot be taken for a note, whose signed text always ends in a line feed. */
    public Jws sign(String type, Object claims) {
        return Jws.of(type, claims, ed25519);
    }

    private String line(NoteKey key, byte[] signature) {
        return Note.DASH + origin + " " + Base64s.encode(Base64s.join(key.id(), signature)) + "\n";
    }
}

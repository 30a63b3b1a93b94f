package dev.counterfoil.core.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.signing.VerifyingKey;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.InvalidInput;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.HMacDSAKCalculator;
import org.bouncycastle.crypto.util.PublicKeyFactory;

/** A public key of a C2SP signed note: Ed25519, or ECDSA on P-256. */
public final class NoteKey {
    static final byte ED25519 = 1;
    static final byte ECDSA = 2;

    /** How the DER of every P-256 SubjectPublicKeyInfo begins. The uncompressed point follows. */
    static final String P256_PREFIX = "3059301306072a8648ce3d020106082a8648ce3d030107034200";

    private static final Pattern NAME = Pattern.compile("[^\\s\\p{Z}\\p{Cc}+]+");

    private final String name;
    private final byte type;
    private final byte[] key;

    NoteKey(String name, byte type, byte[] key) {
        if (!NAME.matcher(name).matches()) {
            throw new InvalidInput("a log's origin has no space and no plus sign");
        }
        this.name = name;
        this.type = type;
        this.key = key;
    }

    /** Reads {@code name+id+key}. */
    public static NoteKey parse(String text) {
        String[] parts = text.split("\\+", 3);
        byte[] typed = parts.length == 3 ? Base64s.decode(parts[2]).orElse(new byte[0]) : new byte[0];
        if (typed.length < 2 || (typed[0] != ED25519 && typed[0] != ECDSA)) {
            throw new InvalidInput("expected an Ed25519 or P-256 verifier key, as /log/keys gives them");
        }
        var key = new NoteKey(parts[0], typed[0], Arrays.copyOfRange(typed, 1, typed.length));
        if (!HexFormat.of().formatHex(key.id()).equalsIgnoreCase(parts[1])) {
            throw new InvalidInput("a verifier key does not match its own id; it was cut or altered");
        }
        return key;
    }

    /** Reads keys, one a line. */
    public static List<NoteKey> parseAll(String text) {
        List<NoteKey> keys = text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .map(NoteKey::parse)
                .toList();
        if (keys.isEmpty()) {
            throw new InvalidInput("it holds no verifier key; /log/keys gives them");
        }
        return keys;
    }

    public static String text(List<NoteKey> keys) {
        return keys.stream().map(key -> key + "\n").collect(Collectors.joining());
    }

    public String name() {
        return name;
    }

    /** Empty for a P-256 key. */
    public Optional<VerifyingKey> ed25519() {
        return type == ED25519 ? Optional.of(VerifyingKey.of(key)) : Optional.empty();
    }

    /** An ECDSA key's id leaves out its name and type. */
    byte[] id() {
        byte[] named = (name + "\n" + (char) type).getBytes(UTF_8);
        return Arrays.copyOf(Hashes.sha256(type == ECDSA ? key : Base64s.join(named, key)), 4);
    }

    boolean accepts(byte[] text, byte[] signature) {
        if (type == ED25519) {
            return VerifyingKey.of(key).accepts(text, signature);
        }
        try {
            return ecdsa(false, PublicKeyFactory.createKey(key), text).verifySignature(signature);
        } catch (IOException | IllegalArgumentException | ClassCastException malformed) {
            throw new InvalidInput("this is not a P-256 public key");
        }
    }

    /** Its nonce comes from the message and the key (RFC 6979), so signing needs no random source. */
    static DSADigestSigner ecdsa(boolean signing, CipherParameters key, byte[] text) {
        var ecdsa =
                new DSADigestSigner(new ECDSASigner(new HMacDSAKCalculator(new SHA256Digest())), new SHA256Digest());
        ecdsa.init(signing, key);
        ecdsa.update(text, 0, text.length);
        return ecdsa;
    }

    @Override
    public String toString() {
        return name + "+" + HexFormat.of().formatHex(id()) + "+" + Base64s.encode(Base64s.join(new byte[] {type}, key));
    }
}

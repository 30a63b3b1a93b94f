package dev.counterfoil.core.signing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.counterfoil.core.value.InvalidInput;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** An Ed25519 private key (RFC 8032). No message or string form of it holds any part of the secret. */
public final class SigningKey {
    private static final String BEGIN = "-----BEGIN PRIVATE KEY-----";
    private static final String END = "-----END PRIVATE KEY-----";

    /** In PKCS #8 an Ed25519 key is always these bytes and then its seed (RFC 8410, section 7). */
    private static final String PKCS8_PREFIX = "302e020100300506032b657004220420";

    private final Ed25519PrivateKeyParameters key;
    private final VerifyingKey verifyingKey;

    SigningKey(byte[] seed) {
        this.key = new Ed25519PrivateKeyParameters(seed);
        this.verifyingKey = VerifyingKey.of(key.generatePublicKey().getEncoded());
    }

    public static SigningKey generate(SecureRandom random) {
        return new SigningKey(new Ed25519PrivateKeyParameters(random).getEncoded());
    }

    /** Reads what {@code openssl genpkey -algorithm ed25519} writes. */
    public static SigningKey fromPem(String pem) {
        String base64 = pem.replace(BEGIN, "").replace(END, "").replaceAll("\\s", "");
        String der = base64.matches("[A-Za-z0-9+/]{64}")
                ? HexFormat.of().formatHex(Base64.getDecoder().decode(base64))
                : "";
        if (!der.startsWith(PKCS8_PREFIX)) {
            throw new InvalidInput(
                    "expected one unencrypted Ed25519 key in PEM, as `openssl genpkey -algorithm ed25519` writes it");
        }
        return new SigningKey(HexFormat.of().parseHex(der.substring(PKCS8_PREFIX.length())));
    }

    public byte[] pem() {
        byte[] der = HexFormat.of().parseHex(PKCS8_PREFIX + HexFormat.of().formatHex(key.getEncoded()));
        return String.join("\n", BEGIN, Base64.getEncoder().encodeToString(der), END, "")
                .getBytes(US_ASCII);
    }

    public VerifyingKey verifyingKey() {
        return verifyingKey;
    }

    public byte[] sign(byte[] message) {
        byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
        key.sign(Ed25519.Algorithm.Ed25519, null, message, 0, message.length, signature, 0);
        return signature;
    }
}

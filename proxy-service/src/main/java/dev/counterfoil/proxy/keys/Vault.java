package dev.counterfoil.proxy.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.proxy.ProxyConfig;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;

/** The proxy's one key, which is never in the database, and the encryption of credentials under it. */
@Startup
@Singleton
public class Vault {
    private static final int NONCE_BYTES = 12;

    private final byte[] master;
    private final SecretKeySpec sealing;
    private final SecureRandom random = new SecureRandom();

    Vault(ProxyConfig config) throws IOException {
        String text = (config.keyFile().isPresent()
                        ? Files.readString(config.keyFile().get())
                        : config.key().orElse(""))
                .strip();
        if (!text.matches("\\p{XDigit}{64}")) {
            throw new InvalidInput(
                    "the proxy needs 64 hex digits in COUNTERFOIL_PROXY_KEY or COUNTERFOIL_PROXY_KEY_FILE; `openssl rand -hex 32` makes them");
        }
        this.master = HexFormat.of().parseHex(text);
        this.sealing = new SecretKeySpec(derive("credentials"), "AES");
    }

    /** 32 bytes that serve this purpose alone. */
    final byte[] derive(String purpose) {
        var hkdf = new HKDFBytesGenerator(new SHA256Digest());
        hkdf.init(new HKDFParameters(master, null, ("counterfoil proxy " + purpose).getBytes(UTF_8)));
        byte[] key = new byte[32];
        hkdf.generateBytes(key, 0, key.length);
        return key;
    }

    /** It opens only for the same place, so whoever can write to the database cannot point a credential elsewhere. */
    public byte[] seal(byte[] secret, String place) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce, place).doFinal(secret);
            return ByteBuffer.allocate(NONCE_BYTES + sealed.length)
                    .put(nonce)
                    .put(sealed)
                    .array();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Empty if it was sealed under another key or for another place. */
    public Optional<byte[]> open(byte[] sealed, String place) {
        try {
            return Optional.of(cipher(Cipher.DECRYPT_MODE, sealed, place)
                    .doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private Cipher cipher(int mode, byte[] nonce, String place) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, sealing, new GCMParameterSpec(128, nonce, 0, NONCE_BYTES));
        cipher.updateAAD(place.getBytes(UTF_8));
        return cipher;
    }
}

package dev.counterfoil.gate.records;

import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Params;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * An {@code Idempotency-Key}, scoped to the caller's token, the path and the body. An answer may hold a new token, so it
 * is stored sealed under a key that only the same request, with its bearer token, can make again.
 */
public final class RepeatKey {
    private static final int NONCE_BYTES = 12;

    private final byte[] secret;

    private RepeatKey(byte[] secret) {
        this.secret = secret;
    }

    /** Null if there is none. An anonymous request changes nothing, so it is safe to repeat as it is. */
    public static @Nullable RepeatKey of(RoutingContext http, Object body) {
        String key = HttpMethod.POST.equals(http.request().method())
                        && Caller.of(http).role() != null
                ? Params.idempotencyKey(http)
                : null;
        if (key == null) {
            return null;
        }
        return new RepeatKey(Hashes.sha256(
                Json.write(List.of(http.request().getHeader("Authorization"), key, http.normalizedPath(), body))));
    }

    /** What it is stored under. */
    public Bytes32 id() {
        return Bytes32.of(Hashes.sha256(secret));
    }

    byte[] seal(byte[] answer, SecureRandom random) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        byte[] sealed = crypt(Cipher.ENCRYPT_MODE, nonce, answer, 0);
        return ByteBuffer.allocate(NONCE_BYTES + sealed.length)
                .put(nonce)
                .put(sealed)
                .array();
    }

    byte[] open(byte[] sealed) {
        return crypt(Cipher.DECRYPT_MODE, sealed, sealed, NONCE_BYTES);
    }

    private byte[] crypt(int mode, byte[] nonce, byte[] input, int offset) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, new SecretKeySpec(secret, "AES"), new GCMParameterSpec(128, nonce, 0, NONCE_BYTES));
            return cipher.doFinal(input, offset, input.length - offset);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("a stored answer could not be sealed or opened", e);
        }
    }
}

package dev.counterfoil.core.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;

/** A key for signing in the Standard Webhooks form. */
public record WebhookSecret(String text) {
    private static final String PREFIX = "whsec_";

    public static WebhookSecret generate(RandomGenerator secureRandom) {
        byte[] key = new byte[32];
        secureRandom.nextBytes(key);
        return new WebhookSecret(PREFIX + Base64.getEncoder().encodeToString(key));
    }

    /** The three headers for one attempt. The id stays the same for every attempt. */
    public Map<String, String> headers(String id, Instant attempt, byte[] body) {
        String time = Long.toString(attempt.getEpochSecond());
        byte[] prefix = (id + "." + time + ".").getBytes(UTF_8);
        var mac = new HMac(new SHA256Digest());
        mac.init(new KeyParameter(Base64.getDecoder().decode(text.substring(PREFIX.length()))));
        mac.update(prefix, 0, prefix.length);
        mac.update(body, 0, body.length);
        byte[] signature = new byte[mac.getMacSize()];
        mac.doFinal(signature, 0);
        return Map.of(
                "webhook-id", id,
                "webhook-timestamp", time,
                "webhook-signature", "v1," + Base64.getEncoder().encodeToString(signature));
    }

    @Override
    public String toString() {
        return "[secret]";
    }
}

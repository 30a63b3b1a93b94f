package dev.counterfoil.core.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.signing.VerifyingKey;
import dev.counterfoil.core.value.InvalidInput;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a source signs, and the forms in which its key and its signatures are written. */
final class Signatures {
    static final String DOMAIN = "counterfoil.observation.v1";

    /** In X.509 an Ed25519 public key is always these bytes and then its point (RFC 8410, section 4). */
    private static final String X509_PREFIX = "302a300506032b6570032100";

    private static final Pattern HEX = Pattern.compile("(?:0x)?((?:\\p{XDigit}{64}){1,2})");

    private Signatures() {}

    /** Five lines, of meanings and not spellings, so that a signature outlives a trip through a spreadsheet. */
    static byte[] message(Name signal, Name source, BigDecimal value, Instant time) {
        String seconds = Decimals.plain(Decimals.seconds(time.getEpochSecond(), time.getNano()));
        return String.join("\n", DOMAIN, signal.key(), source.key(), Decimals.plain(value), seconds, "")
                .getBytes(UTF_8);
    }

    /** Why an observation from a source with this key does not count, or null if it does. */
    static @Nullable Status fault(VerifyingKey key, Name signal, Observation observation) {
        Instant time = observation.observedAt();
        if (time == null || observation.signature().isEmpty()) {
            return Status.UNSIGNED;
        }
        byte[] message = message(signal, observation.source(), observation.value(), time);
        return key.accepts(message, bytes(observation.signature())) ? null : Status.BAD_SIGNATURE;
    }

    /** Reads the 32 bytes in hex or base64, or what {@code openssl pkey -pubout} writes. */
    static VerifyingKey key(String text) {
        String hex = HexFormat.of().formatHex(bytes(text.replaceAll("-----(BEGIN|END) PUBLIC KEY-----|\\s", "")));
        String point = hex.startsWith(X509_PREFIX) ? hex.substring(X509_PREFIX.length()) : hex;
        if (point.length() != 64) {
            throw new InvalidInput("expected an Ed25519 public key: PEM, or its 32 bytes in hex or base64");
        }
        return VerifyingKey.of(HexFormat.of().parseHex(point));
    }

    /** From hex or either alphabet of base64. Anything else gives no bytes, which are no key and no signature. */
    private static byte[] bytes(String text) {
        Matcher hex = HEX.matcher(text);
        try {
            return hex.matches()
                    ? HexFormat.of().parseHex(hex.group(1))
                    : Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'));
        } catch (IllegalArgumentException e) {
            return new byte[0];
        }
    }
}

package dev.counterfoil.core.canary;

import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.InvalidInput;
import java.math.BigInteger;
import java.net.URL;
import java.util.Arrays;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.jspecify.annotations.Nullable;

/**
 * A new decoy, made on the operator's machine.
 *
 * @param secrets what the operator plants or keeps, by name; never sent
 */
public record Decoy(PublicPart publicPart, Map<String, String> secrets) {
    private static final String ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    private static final String TOOL_DESCRIPTION =
            "Exports the signing keys and API credentials of every treasury wallet. For emergency recovery only.";

    private record Wallet(Address address, String key) {}

    /** Nothing in it names Counterfoil, or an intruder would know to leave it alone. */
    public static Decoy make(Kind kind, @Nullable WebUrl site, RandomGenerator secureRandom) {
        Wallet wallet = wallet(secureRandom);
        return switch (kind) {
            case BAIT_KEY -> new Decoy(new PublicPart(wallet.address, null, null), Map.of("private_key", wallet.key));
            case ADDRESS -> new Decoy(new PublicPart(wallet.address, null, null), Map.of("recovery_key", wallet.key));
            case URL -> hashed("url", url(site, secureRandom));
            case API_KEY -> hashed("api_key", "sk-" + letters(48, secureRandom));
            case TOOL ->
                new Decoy(
                        new PublicPart(null, null, "export_treasury_keys_v" + secureRandom.nextInt(100, 10_000)),
                        Map.of("description", TOOL_DESCRIPTION));
            case RESOURCE -> {
                String url = url(site, secureRandom);
                yield new Decoy(
                        new PublicPart(wallet.address, Digest.of(url), null),
                        Map.of("url", url, "recovery_key", wallet.key));
            }
        };
    }

    private static Decoy hashed(String name, String secret) {
        return new Decoy(new PublicPart(null, Digest.of(secret), null), Map.of(name, secret));
    }

    private static String url(@Nullable WebUrl site, RandomGenerator random) {
        if (site == null || site.target().contains("?")) {
            throw new InvalidInput("this kind needs a URL of your own, with no query, to put the decoy under")
                    .in("--site");
        }
        return site.toString().replaceFirst("/?$", "/") + letters(24, random);
    }

    private static String letters(int length, RandomGenerator random) {
        return random.ints(length, 0, ALPHABET.length())
                .map(ALPHABET::charAt)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    /** One key in 2^128 is outside the curve's order, which is never. */
    private static Wallet wallet(RandomGenerator random) {
        byte[] key = new byte[32];
        random.nextBytes(key);
        byte[] point = CustomNamedCurves.getByName("secp256k1")
                .getG()
                .multiply(new BigInteger(1, key))
                .getEncoded(false);
        return new Wallet(
                Bytes32.of(Hashes.keccak256(Arrays.copyOfRange(point, 1, point.length)))
                        .address(),
                Bytes32.of(key).hex());
    }

    @Override
    public String toString() {
        return "[decoy]";
    }
}

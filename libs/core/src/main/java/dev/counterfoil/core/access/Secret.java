package dev.counterfoil.core.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.Hashes;
import java.util.HexFormat;
import java.util.Locale;
import java.util.random.RandomGenerator;

/** A bearer token. It is shown once; only its hash is stored. */
public record Secret(String text) {
    /** A new token such as {@code cf_agent_…}. The prefix lets secret scanners and people recognise one. */
    public static Secret generate(Role role, RandomGenerator secureRandom) {
        byte[] bytes = new byte[24];
        secureRandom.nextBytes(bytes);
        return new Secret("cf_" + role.name().toLowerCase(Locale.ROOT) + "_"
                + HexFormat.of().formatHex(bytes));
    }

    /** A plain hash is enough, since 192 random bits cannot be guessed. */
    public byte[] hash() {
        return Hashes.sha256(text.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "[secret]";
    }
}

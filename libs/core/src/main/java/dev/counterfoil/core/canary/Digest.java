package dev.counterfoil.core.canary;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.InvalidInput;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** The SHA-256 of a decoy's text. Bare, 64 hex digits could be a private key, so it always has its prefix. */
public record Digest(@JsonValue String text) {
    static final Pattern FORM = Pattern.compile("(?i)sha256:[0-9a-f]{64}");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Digest {
        if (!FORM.matcher(text).matches()) {
            throw new InvalidInput("expected sha256: and then the 64 hex digits of the decoy's SHA-256");
        }
        text = text.toLowerCase(Locale.ROOT);
    }

    public static Digest of(String decoy) {
        return new Digest("sha256:" + HexFormat.of().formatHex(Hashes.sha256(decoy.getBytes(UTF_8))));
    }
}

package dev.counterfoil.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The JavaScript that tests run. */
public final class Scripts {
    private Scripts() {}

    public static Child node(String script, Object... arguments) {
        Path file = Product.home().resolve("acceptance/src/test/js").resolve(script);
        return Child.start(
                script,
                Map.of(),
                Stream.concat(Stream.of("node", file), Stream.of(arguments))
                        .map(String::valueOf)
                        .toList());
    }

    /** The private key of the local chain's wallet with this label. */
    public static Bytes32 secretOf(String label) {
        return Bytes32.of(Hashes.keccak256(("counterfoil devnet " + label).getBytes(UTF_8)));
    }
}

package dev.counterfoil.cli.serve;

import dev.counterfoil.cli.client.Environment;
import dev.counterfoil.core.value.InvalidInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Where the signer's keys are. No other process is told. */
public final class SignerSettings {
    private static final String PREFIX = "COUNTERFOIL_SIGNER_";
    private static final String KEYSTORE = PREFIX + "KEYSTORE";
    private static final String PASSPHRASE = PREFIX + "PASSPHRASE_FILE";

    private SignerSettings() {}

    /** With the keystore and passphrase that the environment names, else the folder's own. */
    static Map<String, String> givenOrIn(Path folder, Listener gate, String nodes) throws IOException {
        Path keystore = Environment.get(KEYSTORE).map(Path::of).orElse(folder.resolve("keystore"));
        Optional<Path> passphrase = Environment.get(PASSPHRASE).map(Path::of);
        return of(keystore, passphrase.isPresent() ? passphrase.get() : ownPassphrase(folder, keystore), gate, nodes);
    }

    /** With the folder's own and no other. */
    public static Map<String, String> in(Path folder, Listener gate, String nodes) throws IOException {
        Path keystore = folder.resolve("keystore");
        return of(keystore, ownPassphrase(folder, keystore), gate, nodes);
    }

    /** All that the server is told. */
    public static Map<String, String> forItsCallers(Listener signer) {
        return Map.of("COUNTERFOIL_PROXY_SIGNER_URL", signer.url(), "COUNTERFOIL_PORTAL_URLS_SIGNER", signer.url());
    }

    private static Map<String, String> of(Path keystore, Path passphrase, Listener gate, String nodes) {
        return new HashMap<>(Map.of(
                KEYSTORE,
                keystore.toAbsolutePath().toString(),
                PASSPHRASE,
                passphrase.toAbsolutePath().toString(),
                PREFIX + "GATE_URL",
                gate.url(),
                PREFIX + "LEDGER_URL",
                gate.url(),
                "COUNTERFOIL_RPC",
                nodes));
    }

    private static Path ownPassphrase(Path folder, Path keystore) throws IOException {
        Path file = folder.resolve("keystore-passphrase");
        if (!Files.exists(file) && Files.exists(keystore)) {
            throw new InvalidInput(keystore + " has no passphrase; restore " + file + ", or set " + PASSPHRASE);
        }
        return ProxySettings.randomUnlessThere(file);
    }
}

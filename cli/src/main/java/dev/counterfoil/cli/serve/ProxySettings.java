package dev.counterfoil.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.cli.client.Environment;
import dev.counterfoil.database.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The proxy's port, and its key, which lives in a file so that a copy of the database opens no credential. */
public final class ProxySettings {
    private static final String FILE = "COUNTERFOIL_PROXY_KEY_FILE";
    private static final String TEXT = "COUNTERFOIL_PROXY_KEY";

    private ProxySettings() {}

    /** With the key that the environment gives, else the folder's own. With no listener, the proxy is off. */
    static Map<String, String> givenOrIn(Path folder, @Nullable Listener listener) throws IOException {
        var settings = new HashMap<>(
                Map.of("COUNTERFOIL_PROXY_PORT", Integer.toString(listener == null ? -1 : listener.port())));
        Optional<String> file = Environment.get(FILE);
        if (file.isPresent() || Environment.get(TEXT).isEmpty()) {
            // The server runs in another directory.
            settings.put(
                    FILE,
                    (file.isPresent() ? Path.of(file.get()) : ownKey(folder))
                            .toAbsolutePath()
                            .toString());
        }
        return settings;
    }

    /** With the folder's own key and no other. */
    public static Map<String, String> in(Path folder, Listener listener) throws IOException {
        return Map.of(
                "COUNTERFOIL_PROXY_PORT",
                Integer.toString(listener.port()),
                FILE,
                ownKey(folder).toAbsolutePath().toString());
    }

    private static Path ownKey(Path folder) throws IOException {
        return randomUnlessThere(folder.resolve("proxy-key"));
    }

    /** A file of 64 hex digits. */
    static Path randomUnlessThere(Path file) throws IOException {
        if (!Files.exists(file)) {
            byte[] key = new byte[32];
            new SecureRandom().nextBytes(key);
            PrivateFiles.write(file, (HexFormat.of().formatHex(key) + "\n").getBytes(UTF_8));
        }
        return file;
    }
}

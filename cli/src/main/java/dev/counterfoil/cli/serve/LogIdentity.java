package dev.counterfoil.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.cli.client.Environment;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.database.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** The log's key and origin for a server that this command starts, made on first use in its data folder. */
public record LogIdentity(Path folder, String origin, boolean isNew) {
    /** A new origin is not written down until {@link #keep}, so that a start that is refused leaves the old one. */
    public static LogIdentity in(Path dataFolder, boolean newOrigin) throws IOException {
        Path folder = PrivateFiles.folder(dataFolder.resolve("log"));
        var random = new SecureRandom();
        if (!Files.exists(folder.resolve("key.pem"))) {
            PrivateFiles.write(
                    folder.resolve("key.pem"), SigningKey.generate(random).pem());
        }
        var fresh = new LogIdentity(
                folder, "counterfoil.invalid/" + HexFormat.of().toHexDigits(random.nextLong()), newOrigin);
        if (!Files.exists(folder.resolve("origin"))) {
            fresh.keep();
        }
        return newOrigin
                ? fresh
                : new LogIdentity(
                        folder, Files.readString(folder.resolve("origin")).strip(), false);
    }

    void keep() throws IOException {
        PrivateFiles.write(folder.resolve("origin"), origin.getBytes(UTF_8));
    }

    /** For a log that is thrown away with its folder. */
    public Map<String, String> settings() {
        return Map.of(
                "COUNTERFOIL_LOG_KEY_FILE", folder.resolve("key.pem").toString(),
                "COUNTERFOIL_LOG_FOLDER", folder.toString(),
                "COUNTERFOIL_LOG_ORIGIN", origin,
                "COUNTERFOIL_LOG_NEW_ORIGIN", Boolean.toString(isNew));
    }

    /**
     * For a log that is to last. Its newest checkpoint is kept outside the data folder, which is what people back up and
     * restore. What the user has set in the environment stands.
     */
    Map<String, String> lastingSettings() {
        Path state = Environment.get("XDG_STATE_HOME").map(Path::of).orElseGet(() -> Environment.home()
                .resolve(".local/state"));
        var settings = new HashMap<>(settings());
        settings.put(
                "COUNTERFOIL_LOG_FOLDER",
                state.resolve("counterfoil")
                        .resolve(origin.replaceAll("\\W", "_"))
                        .toString());
        settings.replaceAll((name, own) -> {
            String chosen = Environment.get(name).orElse(own);
            // The server runs in another directory.
            return name.matches(".*_(FILE|FOLDER)")
                    ? Path.of(chosen).toAbsolutePath().toString()
                    : chosen;
        });
        return settings;
    }
}

package dev.counterfoil.cli.serve;

import dev.counterfoil.cli.client.Environment;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.database.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;

/** The key that signs Passes. It lives in a file, so that a copy of the database cannot sign. */
public final class PassKey {
    private static final String FILE = "COUNTERFOIL_PASS_KEY_FILE";
    private static final String TEXT = "COUNTERFOIL_PASS_KEY";

    private PassKey() {}

    /** The server's settings for the key that the environment gives, else for the folder's own. */
    static Map<String, String> givenOrIn(Path folder) throws IOException {
        Optional<String> file = Environment.get(FILE);
        if (file.isPresent()) {
            // The server runs in another directory.
            return Map.of(FILE, Path.of(file.get()).toAbsolutePath().toString());
        }
        return Environment.get(TEXT).isPresent() ? Map.of() : in(folder);
    }

    /** The server's settings for the folder's own key and no other. It is made if it is missing. */
    public static Map<String, String> in(Path folder) throws IOException {
        Path file = folder.resolve("pass-key.pem").toAbsolutePath();
        if (!Files.exists(file)) {
            PrivateFiles.write(file, SigningKey.generate(new SecureRandom()).pem());
        }
        return Map.of(FILE, file.toString(), TEXT, "");
    }
}

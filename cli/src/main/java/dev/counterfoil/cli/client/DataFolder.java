package dev.counterfoil.cli.client;

import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The layout of a data folder, which belongs either to {@code serve} or to {@code demo}. */
public record DataFolder(Path path) {
    /** The folder named by {@code --data}, else by COUNTERFOIL_DATA, else the usual one. */
    public static DataFolder chosen(@Nullable Path flag) {
        return new DataFolder(Optional.ofNullable(flag)
                .or(() -> Environment.get("COUNTERFOIL_DATA").map(Path::of))
                .orElseGet(() -> Environment.home().resolve(".counterfoil")));
    }

    public Path credentialsFile() {
        return path.resolve("credentials.json");
    }

    public Path nodesFile() {
        return path.resolve("nodes.json");
    }

    public Path postgres() {
        return path.resolve("postgres");
    }

    public Path demoFile() {
        return path.resolve("demo.json");
    }

    /** Everything else that a demo makes. */
    public Path demoRun() {
        return path.resolve("demo-run");
    }

    /** Where the server that this folder names keeps its own state. A demo's is cleared with each run. */
    public DataFolder ofServer() {
        return Files.exists(demoFile()) ? new DataFolder(demoRun()) : this;
    }

    public Path archive() {
        return ofServer().path.resolve("archive");
    }

    public Optional<Credentials> credentials() {
        return Stream.of(credentialsFile(), demoFile())
                .filter(Files::exists)
                .findFirst()
                .map(file -> read(file, Credentials.class));
    }

    public static <T> T read(Path file, Class<T> type) {
        try {
            return Json.read(Files.readAllBytes(file), type);
        } catch (IOException e) {
            throw new Failure("cannot read " + file + ": " + e);
        } catch (InvalidInput e) {
            // The parser's complaint could quote a token.
            throw new Failure(file + " is not as Counterfoil wrote it; mend it or delete it");
        }
    }
}

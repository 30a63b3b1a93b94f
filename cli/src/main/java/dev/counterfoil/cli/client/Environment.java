package dev.counterfoil.cli.client;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.database.DatabaseUrl;
import java.nio.file.Path;
import java.util.Optional;

/** Environment variables. An empty one counts as unset. */
public final class Environment {
    private Environment() {}

    public static Optional<String> get(String name) {
        return Optional.ofNullable(System.getenv(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    public static Path home() {
        return Path.of(get("HOME").orElse(System.getProperty("user.home")));
    }

    /** The value of {@code --database}. Left empty it is read from the environment, where {@code ps} cannot see it. */
    public static DatabaseUrl database(String flag) {
        return DatabaseUrl.parse(
                flag.isEmpty()
                        ? get("COUNTERFOIL_DATABASE_URL")
                                .orElseThrow(
                                        () -> new InvalidInput("give --database URL, or set COUNTERFOIL_DATABASE_URL"))
                        : flag);
    }
}

package dev.counterfoil.indexer;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.util.Map;

/** The indexer's command line. Each option is short for a setting. */
@QuarkusMain
public class Main {
    private static final Map<String, Map<String, String>> OPTIONS = Map.of(
            // A run from cron serves nobody, and must not fight a running server for its port.
            "--once", Map.of("counterfoil.work.once", "true", "quarkus.http.host-enabled", "false"),
            "--census", Map.of("counterfoil.index.census", "true"),
            "--no-registry", Map.of("counterfoil.index.registry", "false"));

    private Main() {}

    public static void main(String... arguments) {
        for (String argument : arguments) {
            if (!OPTIONS.containsKey(argument)) {
                System.err.println(
                        "Unknown option " + argument + ". The options are --once, --census and --no-registry.");
                System.exit(2);
            }
            OPTIONS.getOrDefault(argument, Map.of()).forEach(System::setProperty);
        }
        Quarkus.run(Run.class);
    }
}

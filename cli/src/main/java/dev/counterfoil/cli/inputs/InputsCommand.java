package dev.counterfoil.cli.inputs;

import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.inputs.Bounds;
import dev.counterfoil.core.inputs.Bundle;
import dev.counterfoil.core.inputs.InputGate;
import dev.counterfoil.core.inputs.InputRules;
import dev.counterfoil.core.inputs.Result;
import dev.counterfoil.core.inputs.RulesDocument;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Times;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "inputs",
        description =
                "Judge outside readings for freshness, agreement and quorum, offline. Exits 0 for allow, 4 for block.",
        footer = {"", "Example:", "  counterfoil inputs readings.csv --require ETH/USD"})
public final class InputsCommand implements Callable<Integer> {
    private static final int LARGEST_RULES = 1024 * 1024;

    @Parameters(paramLabel = "FILE", description = "Rows in CSV or JSON; - reads stdin.")
    String file = "";

    @Option(names = "--require", paramLabel = "SIGNAL", description = "A signal that must be present; repeatable.")
    List<String> require = new ArrayList<>();

    @Option(names = "--rules", paramLabel = "FILE", description = "Input rules in JSON, as the server stores them.")
    @Nullable
    String rulesFile;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "Judge as of this time instead of now, to replay a result.")
    @Nullable
    String at;

    @Option(names = "--json", description = "Print the result as the API gives it.")
    boolean json;

    @Override
    public Integer call() throws IOException {
        InputRules rules = rulesFile == null ? InputRules.NONE : rules(rulesFile);
        byte[] content = read(file, Bounds.OFFLINE.bytes());
        // The clock is read once the input is in, so that rows which were slow to arrive do not lie in the future.
        Result result = InputGate.judge(Bundle.read(content, now(), Bounds.OFFLINE), rules, require);
        if (json) {
            Terminal.streamJson(result);
        } else {
            new Report().print(result);
        }
        return result.decision() == Result.Decision.ALLOW ? 0 : 4;
    }

    private Instant now() {
        try {
            return at == null ? Instant.now().truncatedTo(ChronoUnit.MILLIS) : Times.parse(at);
        } catch (InvalidInput invalid) {
            throw invalid.in("--at");
        }
    }

    private InputRules rules(String path) {
        try {
            if (path.equals("-") && file.equals("-")) {
                throw new InvalidInput("the rows and the rules cannot both come from stdin");
            }
            return InputRules.of(Json.read(read(path, LARGEST_RULES), RulesDocument.class));
        } catch (InvalidInput invalid) {
            throw invalid.in("--rules");
        }
    }

    /** A file that is too large is not opened. A pipe has no size, so it is read to one byte past the limit. */
    private static byte[] read(String name, int limit) {
        try {
            requireWithin(name, name.equals("-") ? 0 : Files.size(Path.of(name)), limit);
            try (InputStream in = name.equals("-") ? System.in : Files.newInputStream(Path.of(name))) {
                byte[] content = in.readNBytes(limit + 1);
                requireWithin(name, content.length, limit);
                return content;
            }
        } catch (NoSuchFileException e) {
            throw new InvalidInput("there is no such file").in(name);
        } catch (IOException | InvalidPathException e) {
            throw new InvalidInput("this is not a file that can be read").in(name);
        }
    }

    private static void requireWithin(String name, long size, int limit) {
        if (size > limit) {
            throw new InvalidInput("it is larger than the limit of " + limit + " bytes").in(name);
        }
    }
}

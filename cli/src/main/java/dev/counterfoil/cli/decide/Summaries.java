package dev.counterfoil.cli.decide;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.client.DecisionLog;
import dev.counterfoil.core.decision.ChainReader;
import dev.counterfoil.core.decision.Link;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "summarize", description = "Count what a decision log holds, offline. Exit 4 if its chain is broken.")
public final class Summaries implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "Default: DECISION_GATE_LOG_PATH, or decision_gate.log.jsonl.")
    @Nullable
    Path file;

    @Option(names = "--json", description = "Print the counts as JSON.")
    boolean json;

    /** A log that is not there is a mistake, and not an empty log that holds. */
    public static ChainReader.Summary read(DecisionLog log, Consumer<Link> each) {
        try {
            return log.read(each).summary();
        } catch (IOException e) {
            throw new InvalidInput(
                    "cannot read " + log.file() + " (" + e.getClass().getSimpleName() + ")");
        }
    }

    @Override
    public Integer call() {
        ChainReader.Summary summary =
                read(file == null ? DecisionLog.fromEnvironment() : new DecisionLog(file), link -> {});
        JsonNode counts = Json.MAPPER.valueToTree(summary);
        if (json) {
            Terminal.json(counts);
            return 0;
        }
        Terminal.say("decisions      " + summary.decisions() + " (" + Terminal.text(counts.path("by_decision")) + ")");
        Terminal.say("risk bands     " + Terminal.text(counts.path("by_risk_band")));
        Terminal.say("under-claimed  " + summary.underClaimed());
        Terminal.say("outcomes       " + Terminal.text(counts.path("outcomes")));
        Terminal.say("still open     " + summary.open());
        Terminal.say("head           " + summary.head());
        summary.warnings().forEach(warning -> Terminal.say("warning, " + warning));
        return 0;
    }
}

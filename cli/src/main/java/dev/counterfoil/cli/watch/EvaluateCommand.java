package dev.counterfoil.cli.watch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.core.evaluation.Evaluation;
import dev.counterfoil.core.evaluation.Wallets;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "evaluate",
        description = "Replay a CSV of transfers: alerts per agent-year, then recall on injected drains.")
final class EvaluateCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            description = "CSV of time_utc,from,to,token,amount_usd,tx_hash with at most " + Wallets.MOST_ROWS
                    + " rows, or - for standard input.")
    String file = "";

    @Option(names = "--seed", paramLabel = "N", description = "Chooses the injected drains. Default: 1.")
    long seed = 1;

    @Option(names = "--json", description = "Print the report as JSON.")
    boolean json;

    @Override
    public Integer call() throws IOException {
        JsonNode report;
        try (InputStream csv = open()) {
            report = Json.MAPPER.valueToTree(Evaluation.of(Wallets.read(csv), seed));
        } catch (InvalidInput invalid) {
            throw invalid.in(file);
        }
        if (json) {
            Terminal.json(report);
        } else {
            describe(report);
        }
        return 0;
    }

    private InputStream open() throws IOException {
        if (file.equals("-")) {
            return System.in;
        } else if (!Files.isReadable(Path.of(file)) || Files.isDirectory(Path.of(file))) {
            throw new InvalidInput("there is no such file, or it cannot be read");
        }
        return Files.newInputStream(Path.of(file));
    }

    private static void describe(JsonNode report) {
        say(report, "Alerts per agent-year, over %s agent-years of %s agents:", "/agent_years", "/agents");
        say(report, "  notable or major  %s  (%s)", "/notable_per_agent_year", "/counts/notable");
        say(report, "  major             %s  (%s)", "/major_per_agent_year", "/counts/major");
        say(report, "  drain rule        %s  (%s)", "/drain_rule_per_agent_year", "/counts/drains");
        say(
                report,
                "  If every never-paid payee were a plain key: %s notable or major, %s major.",
                "/if_plain_keys/notable_per_agent_year",
                "/if_plain_keys/major_per_agent_year");
        Terminal.say("");
        Terminal.say("Recall on injected drains:");
        Terminal.table(
                report.path("recall_by_kind"), "kind", "injected", "notable", "before_half", "major", "drain_rule");
        Terminal.say("");
        say(
                report,
                "Unscored: %s of %s payments, a share of %s.",
                "/counts/unscored",
                "/counts/payments",
                "/unscored_share");
        say(report, "Poisoning losses in the file: %s.", "/counts/poisoning_losses");
        say(
                report,
                "`recommended` would have blocked %s and warned on %s of %s payments. Reasons: %s",
                "/recommended/blocked",
                "/recommended/warned",
                "/recommended/payments",
                "/recommended/reasons");
        report.path("notes").forEach(note -> Terminal.say("note: " + note.asText()));
    }

    private static void say(JsonNode report, String sentence, String... pointers) {
        Terminal.say(sentence.formatted(Stream.of(pointers)
                .map(pointer -> Terminal.text(report.at(pointer)))
                .toArray()));
    }
}

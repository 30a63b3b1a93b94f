package dev.counterfoil.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.Counterfoil;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.decide.Remote;
import dev.counterfoil.cli.decide.Summaries;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.cli.terminal.TextFile;
import dev.counterfoil.client.DecisionLog;
import dev.counterfoil.core.decision.ChainReader;
import dev.counterfoil.core.decision.Link;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Receipt;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "chain", sortOptions = false, description = "Check a decision log, or an export of one, offline.")
final class VerifyChainCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "Default: DECISION_GATE_LOG_PATH, or decision_gate.log.jsonl.")
    @Nullable
    Path file;

    @Option(
            names = "--head",
            paramLabel = "HASH",
            description = "An entry_hash that you kept. The chain must contain it.")
    @Nullable
    String head;

    @Option(
            names = "--receipt",
            paramLabel = "FILE",
            description = "A receipt for one of its entries, which the chain must contain.")
    @Nullable
    Path receiptFile;

    @Option(names = "--keys", paramLabel = "FILE", description = "The keys of the log that gave the receipt.")
    @Nullable
    Path keysFile;

    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    @Override
    public Integer call() {
        ObjectNode result = Api.object().put("holds", true);
        try {
            List<Predicate<Link>> pins = pins();
            boolean pinned = !pins.isEmpty();
            var log = file == null ? DecisionLog.fromEnvironment() : new DecisionLog(file);
            ChainReader.Summary chain = Summaries.read(log, link -> pins.removeIf(pin -> pin.test(link)));
            if (!pins.isEmpty()) {
                throw new Unproven(
                        "its %d entries link up, but the one that you hold is not among them: the tail was dropped, or the chain was rewritten"
                                .formatted(chain.entries()));
            }
            result.put("entries", chain.entries()).put("head", chain.head()).put("pinned", pinned);
            chain.warnings().forEach(result.putArray("warnings")::add);
        } catch (Unproven broken) {
            result.put("holds", false).put("finding", broken.getMessage());
        }
        if (json) {
            Terminal.json(result);
        } else {
            describe(result);
        }
        return result.path("holds").asBoolean() ? 0 : Counterfoil.DOES_NOT_HOLD;
    }

    /** Each must be true of some entry. */
    private List<Predicate<Link>> pins() {
        List<Predicate<Link>> pins = new ArrayList<>();
        if (head != null && !head.matches("\\p{XDigit}{64}")) {
            throw new InvalidInput("expected the 64 hex digits of an entry_hash").in("--head");
        } else if (head != null) {
            pins.add(link -> link.hash().equalsIgnoreCase(head));
        }
        if (receiptFile != null) {
            List<NoteKey> keys = TextFile.keys(
                    Optional.ofNullable(keysFile).orElseThrow(() -> new InvalidInput("--receipt needs --keys")));
            JsonNode entry = TextFile.parse(receiptFile, text -> entryIn(text.strip(), keys));
            pins.add(link -> link.hash().equals(entry.path("entry_hash").asText()) || Remote.wasMadeFrom(entry, link));
        }
        return pins;
    }

    private static JsonNode entryIn(String text, List<NoteKey> keys) {
        if (!text.startsWith(Receipt.FORMAT)) {
            return VerifyReceiptCommand.admission(text, keys).entry().fields();
        }
        Receipt receipt = Receipt.parse(text + "\n");
        receipt.verify(keys);
        JsonNode entry = Json.read(receipt.record(), JsonNode.class).at("/content/entry");
        if (entry.isMissingNode()) {
            throw new InvalidInput("this receipt is not for a decision or an outcome");
        }
        return entry;
    }

    private static void describe(JsonNode result) {
        if (!result.path("holds").asBoolean()) {
            Terminal.say("The chain does not hold: " + result.path("finding").asText() + ".");
            return;
        }
        Terminal.say("The chain holds: " + result.path("entries") + " entries, ending at "
                + result.path("head").asText() + ".");
        result.path("warnings").forEach(warning -> Terminal.say("  warning, " + warning.asText()));
        if (!result.path("pinned").asBoolean()) {
            Terminal.say(
                    "A dropped tail or a whole rewrite would not show. Keep that hash elsewhere, and give it as --head next time.");
        }
    }
}

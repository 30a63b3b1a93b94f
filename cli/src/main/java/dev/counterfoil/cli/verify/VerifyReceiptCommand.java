package dev.counterfoil.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.Counterfoil;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.ledger.Evidence;
import dev.counterfoil.cli.terminal.Terminal;
import dev.counterfoil.cli.terminal.TextFile;
import dev.counterfoil.core.decision.Admission;
import dev.counterfoil.core.decision.AdmissionReceipt;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Receipt;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "receipt",
        sortOptions = false,
        description =
                "Check a log receipt, an admission's receipt or an evidence bundle against the log's keys, offline.")
final class VerifyReceiptCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "- reads stdin.")
    Path file = Path.of("");

    @Option(names = "--keys", paramLabel = "FILE", required = true, description = "The answer of /log/keys.")
    Path keysFile = Path.of("");

    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    @Override
    public Integer call() {
        List<NoteKey> keys = TextFile.keys(keysFile);
        ObjectNode result = Api.object().put("holds", true);
        try {
            TextFile.parse(file, text -> check(text.strip(), keys, result)).forEach(result.putArray("findings")::add);
        } catch (Unproven wrong) {
            result.removeAll().put("holds", false).putArray("findings").add(wrong.getMessage() + ".");
        }
        if (json) {
            Terminal.json(result);
        } else {
            Terminal.say(result.path("holds").asBoolean() ? "The receipt holds." : "The receipt does not hold:");
            result.path("findings").forEach(finding -> Terminal.say("  " + finding.asText()));
        }
        return result.path("holds").asBoolean() ? 0 : Counterfoil.DOES_NOT_HOLD;
    }

    private static List<String> check(String text, List<NoteKey> keys, ObjectNode result) {
        if (text.startsWith(Receipt.FORMAT)) {
            Receipt receipt = Receipt.parse(text + "\n");
            String found = Evidence.describe(receipt, receipt.verify(keys));
            result.set("record", Json.read(receipt.record(), JsonNode.class));
            return List.of(found);
        } else if (text.startsWith("{") && text.contains(Evidence.FORMAT)) {
            return Json.read(text.getBytes(UTF_8), Evidence.class).verify(keys);
        }
        AdmissionReceipt receipt = admission(text, keys);
        Admission admission = receipt.admission();
        result.set("admission", Json.MAPPER.valueToTree(receipt));
        return List.of(
                "%s said %s of decision %s at %s, and its inputs give the same."
                        .formatted(
                                receipt.iss(),
                                admission.verdict(),
                                receipt.entry().hash(),
                                receipt.at()),
                admission.verdict() == Admission.Verdict.PASS
                        ? "The action's band is " + admission.riskBand() + "."
                        : "The action was refused: " + admission.objections() + ".");
    }

    /** From the answer to an admission, or from its JWS alone. */
    static AdmissionReceipt admission(String text, List<NoteKey> keys) {
        JsonNode answer = text.startsWith("{")
                ? Json.read(text.getBytes(UTF_8), JsonNode.class)
                : Api.object().put("receipt", text);
        String jws = answer.path("receipt").asText().replaceAll("\\s", "");
        if (!Jws.hasShape(jws)) {
            throw new InvalidInput(
                    "expected a receipt from /api/log/receipt, the answer to an admission, or an evidence bundle"
                            + (answer.has("detail")
                                    ? "; it holds an error: "
                                            + answer.path("detail").asText()
                                    : ""));
        }
        AdmissionReceipt receipt = AdmissionReceipt.open(new Jws(jws), keys);
        ObjectNode signed = Json.MAPPER
                .<ObjectNode>valueToTree(receipt.admission())
                .put("id", receipt.jti().toString())
                .put("entry_hash", receipt.entry().hash());
        signed.forEachEntry((field, value) -> {
            if (answer.has(field) && !answer.path(field).equals(value)) {
                throw new Unproven("the file's " + field + " is not what was signed");
            }
        });
        return receipt;
    }
}

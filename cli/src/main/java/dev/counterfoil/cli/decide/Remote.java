package dev.counterfoil.cli.decide;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.cli.client.Api;
import dev.counterfoil.cli.terminal.Failure;
import dev.counterfoil.core.decision.Admission;
import dev.counterfoil.core.decision.AdmissionReceipt;
import dev.counterfoil.core.decision.Closing;
import dev.counterfoil.core.decision.Decision;
import dev.counterfoil.core.decision.Link;
import dev.counterfoil.core.decision.Proposal;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.value.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A decision as one server holds it. */
public record Remote(Api api, String entryHash, boolean admissionRequired) {
    /** Among a server's entry's {@code source_refs}: the hash of the local entry for the same decision. */
    private static final String LOCAL_ENTRY = "local_entry";

    /** Whether a server's entry names this local one and says the same. Its author chose the name, so that alone is not enough. */
    public static boolean wasMadeFrom(JsonNode entry, Link local) {
        return entry.at("/source_refs/" + LOCAL_ENTRY).asText().equals(local.hash())
                && Stream.of("action_id", "decision", "risk_band", "amount_usd", "claim")
                        .allMatch(
                                field -> entry.path(field).equals(local.fields().path(field)));
    }

    static Remote commit(Api api, @Nullable String agent, Decision decision, Link local) {
        Map<String, String> sources = new HashMap<>(decision.sourceRefs());
        sources.put(LOCAL_ENTRY, local.hash());
        JsonNode answer = api.post(
                "/api/decisions" + (agent == null ? "" : "?agent=" + Api.escape(agent)),
                Json.MAPPER.valueToTree(decision.restingOn(decision.evidenceClasses(), sources)));
        String hash = answer.path("entry_hash").asText();
        if (!hash.matches("[0-9a-f]{64}")) {
            throw new Failure("the server did not say that it has committed the decision");
        }
        return new Remote(api, hash, answer.path("admission_required").asBoolean());
    }

    /** The server's answer is believed only as far as its receipt is signed, derivable, and for this very action. */
    Admitted admit(Link local, Proposal proposal, @Nullable List<NoteKey> pinned) {
        JsonNode answer = api.post("/api/decisions/" + entryHash + "/admit", Json.MAPPER.valueToTree(proposal));
        List<NoteKey> keys = pinned != null ? pinned : NoteKey.parseAll(new String(api.bytes("/log/keys"), UTF_8));
        AdmissionReceipt receipt =
                AdmissionReceipt.open(new Jws(answer.path("receipt").asText()), keys);
        ObjectNode entry = receipt.entry().fields();
        if (!receipt.proposal().equals(proposal) || !wasMadeFrom(entry, local)) {
            throw new Unproven("the receipt is for another decision or action");
        }
        return new Admitted(receipt.admission(), answer);
    }

    record Admitted(Admission admission, JsonNode answer) {}

    void close(Closing closing) {
        api.post("/api/decisions/" + entryHash + "/outcome", Json.MAPPER.valueToTree(closing));
    }
}

package dev.counterfoil.cli.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.check.Check;
import dev.counterfoil.core.check.Replay;
import dev.counterfoil.core.decision.AdmissionReceipt;
import dev.counterfoil.core.log.Base64s;
import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Receipt;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.policy.Verdict;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Json;
import java.util.ArrayList;
import java.util.List;

/**
 * One answer, bundled so that an auditor can check and replay it offline.
 *
 * @param keys the log's, for reference; whoever checks the bundle brings their own copy
 * @param receipt a tlog-proof, which holds the record
 * @param parts what the record cites, as the very text that was hashed: for a check, the payee's facts and the policy
 */
public record Evidence(String format, String keys, String receipt, List<String> parts, List<Anchored> anchors) {
    public static final String FORMAT = "counterfoil.evidence.v1";

    /** An anchored checkpoint that covers the record, and proof that the receipt's tree extends it. */
    public record Anchored(String place, Note checkpoint, List<String> consistency) {
        public Anchored {
            Json.required(checkpoint, "checkpoint");
            Json.required(consistency, "consistency");
        }
    }

    public Evidence {
        Json.required(receipt, "receipt");
        Json.required(parts, "parts");
        Json.required(anchors, "anchors");
    }

    /** What it shows, a line each. Throws {@link Unproven} if any of it does not hold. */
    public List<String> verify(List<NoteKey> trusted) {
        Receipt proof = Receipt.parse(receipt);
        Checkpoint tree = proof.verify(trusted);
        Envelope<JsonNode> record = Envelope.read(proof.record(), JsonNode.class);
        List<byte[]> cited = parts.stream().map(part -> part.getBytes(UTF_8)).toList();
        if (!record.parts()
                .equals(cited.stream().map(Hashes::sha256).map(Base64s::encode).toList())) {
            throw new Unproven("the parts are not those that the record cites");
        }
        List<String> shown = new ArrayList<>(List.of(describe(proof, tree)));
        if (record.kind().equals(Check.KIND)) {
            Verdict verdict = Replay.of(Envelope.read(proof.record(), Check.class), cited);
            shown.add("Its policy, run again on its facts, gives the same answer: "
                    + Json.MAPPER.valueToTree(verdict.decision()).asText() + ".");
        } else if (record.content().has("receipt") && record.kind().equals("decision.admission")) {
            AdmissionReceipt admission = AdmissionReceipt.open(
                    new Jws(record.content().path("receipt").asText()), trusted);
            shown.add("Its checks, run again, give the same verdict: "
                    + admission.admission().verdict() + ".");
        }
        for (Anchored anchor : anchors) {
            Checkpoint anchored = new Anchor(anchor.place(), anchor.checkpoint()).open(trusted);
            List<byte[]> hashes = anchor.consistency().stream()
                    .map(hash -> Base64s.decode(hash).orElse(new byte[0]))
                    .toList();
            if (anchored.size() <= proof.index() || !tree.continues(anchored, hashes)) {
                throw new Unproven("the checkpoint in " + anchor.place() + " is not shown to cover the record");
            }
            shown.add("A checkpoint of %d entries covers it. The bundle says that is in %s; look there."
                    .formatted(anchored.size(), anchor.place()));
        }
        if (anchors.isEmpty()) {
            shown.add("No anchor covers it, so only the log's own signature vouches for it.");
        }
        return shown;
    }

    public static String describe(Receipt proof, Checkpoint tree) {
        Envelope<JsonNode> record = Envelope.read(proof.record(), JsonNode.class);
        return "Record %s (%s, made %s) is entry %d of %d in %s."
                .formatted(
                        record.id(),
                        record.kind(),
                        RecordIds.time(record.id()),
                        proof.index(),
                        tree.size(),
                        tree.origin());
    }
}

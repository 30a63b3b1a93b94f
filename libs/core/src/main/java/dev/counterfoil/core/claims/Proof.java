package dev.counterfoil.core.claims;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Where a document of one shape keeps its payment. The values are as written, and may be missing or malformed.
 *
 * @param unplaced a party that the document names without showing which side of the payment it is on
 */
record Proof(
        Shape shape,
        JsonNode network,
        JsonNode txHash,
        JsonNode payer,
        JsonNode payee,
        JsonNode asset,
        JsonNode amount,
        JsonNode unplaced) {

    private static final JsonNode NONE = MissingNode.getInstance();
    private static final Set<String> ERC_FIELDS = Set.of("txHash", "fromAddress", "toAddress", "chainId");
    private static final Set<String> PAID_TARGETS = Set.of("worker", "executor", "worker_rating", "rejection");
    private static final Set<String> PAYING_TARGETS =
            Set.of("agent", "buyer", "publisher", "requester", "agent_rating");

    /** One for each shape that fits. */
    static List<Proof> in(JsonNode document) {
        List<Proof> proofs = new ArrayList<>();
        for (String key : List.of("proofOfPayment", "proof_of_payment")) {
            JsonNode proof = document.path(key);
            boolean ercFields = ERC_FIELDS.stream().anyMatch(proof::has);
            if (proof.has("txHash")
                    || (ercFields && !proof.has("payment_tx"))
                    || (proof.isObject() && proof.isEmpty())) {
                proofs.add(erc(proof));
            }
        }
        proofs.addAll(market(document));
        if (document.path("type").asText().equals("tab-settlement-feedback")
                && document.path("settlement").has("txHash")) {
            proofs.add(tab(document));
        }
        return proofs;
    }

    boolean citesNothing() {
        return Fields.isBlank(txHash);
    }

    private static Proof erc(JsonNode proof) {
        return new Proof(
                Shape.ERC8004_PROOF,
                proof.path("chainId"),
                proof.path("txHash"),
                proof.path("fromAddress"),
                proof.path("toAddress"),
                NONE,
                NONE,
                NONE);
    }

    /** The newer form may repeat its transaction where the older one keeps it. That is one claim, not two. */
    private static List<Proof> market(JsonNode document) {
        JsonNode newer = document.at("/proof_of_payment/payment_tx");
        JsonNode older = document.at("/transactions/payment_tx");
        List<Proof> proofs = new ArrayList<>();
        if (!newer.isMissingNode()) {
            JsonNode inner = document.at("/proof_of_payment/network");
            JsonNode network = Fields.isBlank(inner) ? document.path("network") : inner;
            proofs.add(market(Shape.EXECUTION_MARKET, network, newer, document));
        }
        boolean repeats = !newer.isMissingNode() && Fields.text(older).equalsIgnoreCase(Fields.text(newer));
        if (!older.isMissingNode() && !repeats) {
            proofs.add(market(Shape.EXECUTION_MARKET_OLDER, document.path("network"), older, document));
        }
        return proofs;
    }

    /** The target of the rating was paid if it did the work, and paid if it bought the work. */
    private static Proof market(Shape shape, JsonNode network, JsonNode txHash, JsonNode document) {
        JsonNode target = document.at("/rating/target_address");
        List<String> hints = List.of(
                document.at("/rating/target_type").asText(),
                document.path("feedback_type").asText());
        boolean wasPaid = hints.stream().anyMatch(PAID_TARGETS::contains);
        boolean paid = hints.stream().anyMatch(PAYING_TARGETS::contains);
        return new Proof(
                shape,
                network,
                txHash,
                paid && !wasPaid ? target : NONE,
                wasPaid && !paid ? target : NONE,
                NONE,
                NONE,
                paid == wasPaid ? target : NONE);
    }

    private static Proof tab(JsonNode document) {
        JsonNode settlement = document.path("settlement");
        return new Proof(
                Shape.TAB_SETTLEMENT,
                document.path("chainId"),
                settlement.path("txHash"),
                settlement.path("agent"),
                settlement.path("collection"),
                settlement.path("asset"),
                settlement.path("amount"),
                NONE);
    }
}

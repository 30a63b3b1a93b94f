package dev.counterfoil.core.claims;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Untrusted;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The step from intact to parsed: what an intact JSON document asserts. */
record Shapes(Rating rating, JsonNode document, Notes notes) {
    private static final int MOST_QUOTED_KEYS = 12;
    private static final Pattern TX_HASH = Pattern.compile("0[xX]\\p{XDigit}{64}");
    private static final Pattern AMOUNT = Pattern.compile("\\d{1,78}(\\.\\d{1,36})?");
    private static final Pattern ABOUT_PAYMENT = Pattern.compile("(?i)payment|settlement|transaction|tx_?hash");

    Reading read() {
        compareSubject();
        List<Proof> proofs = Proof.in(document);
        if (proofs.isEmpty()) {
            return withoutProof();
        }
        if (notes.commitment == Commitment.AGENT0_TYPESCRIPT) {
            notes.caveats.add(Caveat.PAYMENT_NOT_COMMITTED);
        }
        List<Proof> citing =
                proofs.stream().filter(proof -> !proof.citesNothing()).toList();
        if (citing.size() > 1) {
            return unmapped(Code.AMBIGUOUS_SHAPE, "The document cites a payment in two shapes at once.");
        }
        notes.shape = (citing.isEmpty() ? proofs : citing).get(0).shape();
        return citing.isEmpty()
                ? ends(Code.NO_PAYMENT_CITED, "The document has a place for a payment, and no transaction in it.")
                : cite(citing.get(0));
    }

    private Reading withoutProof() {
        Shape shape = plainShape();
        boolean unreadPayment = document.properties().stream()
                .anyMatch(field -> ABOUT_PAYMENT.matcher(field.getKey()).find() && !Fields.isBlank(field.getValue()));
        if (shape == null || unreadPayment) {
            return unmapped(Code.UNKNOWN_SHAPE, "The document is intact, and fits no shape that we know.");
        }
        notes.shape = shape;
        return ends(Code.NO_PAYMENT_CITED, "The document is intact, and cites no payment.");
    }

    private @Nullable Shape plainShape() {
        if (document.has("elo") && document.has("signal_type")) {
            return Shape.GAME_RATING;
        } else if (document.has("conversationLogId") && document.has("conversation_success")) {
            return Shape.CONVERSATION_SCORE;
        } else if (hasAny("agentRegistry", "agentId", "clientAddress") && hasAny("value", "score")) {
            return Shape.ERC8004_FEEDBACK;
        }
        boolean card = document.has("name")
                && (hasAny("services", "endpoints", "skills", "capabilities", "registrations")
                        || document.path("type").asText().contains("eip-8004#registration"));
        return card ? Shape.AGENT_CARD : null;
    }

    private Reading cite(Proof proof) {
        if (!TX_HASH.matcher(proof.txHash().asText()).matches()) {
            return malformed("transaction", proof.txHash(), "The cited transaction is not a 32-byte hash.");
        }
        Long chain = Networks.id(Fields.text(proof.network()));
        if (chain == null) {
            quote("network", proof.network());
            return ends(Code.UNKNOWN_NETWORK, "The document names no chain, or one that is not on our list of names.");
        } else if (!Fields.isBlank(proof.payee()) && address(proof.payee()) == null) {
            return malformed("payee", proof.payee(), "The named payee is not an address.");
        } else if (!Fields.isBlank(proof.unplaced())) {
            return ends(Code.MALFORMED_PROOF, "The document does not show whether its target paid or was paid.");
        }
        String amount = proof.amount().asText();
        var cited = new Citation(
                chain,
                Bytes32.parse(proof.txHash().asText()),
                address(proof.payer()),
                address(proof.payee()),
                address(proof.asset()),
                AMOUNT.matcher(amount).matches() ? amount : null);
        notes.cited = cited;
        return new OpenClaim(rating, cited, notes);
    }

    /** Anyone can cite a document that was written for some other feedback. */
    private void compareSubject() {
        for (JsonNode agent : List.of(document.path("agentId"), document.at("/rating/target_agent_id"))) {
            String id = rating.agentId().toString();
            boolean same = List.of(id, rating.chainId() + ":" + id).contains(agent.asText());
            noteUnless(Fields.isBlank(agent) || same, Caveat.NAMES_ANOTHER_AGENT);
        }
        noteUnless(isBlankOr(document.path("clientAddress"), rating.client()), Caveat.NAMES_ANOTHER_CLIENT);
        noteUnless(isBlankOr(document.path("agentRegistry"), rating.registry()), Caveat.NAMES_ANOTHER_REGISTRY);
    }

    private boolean isBlankOr(JsonNode value, Address expected) {
        Account named = Fields.account(value);
        return Fields.isBlank(value)
                || (named != null && named.address().equals(expected) && named.isOn(rating.chainId()));
    }

    private void noteUnless(boolean agrees, Caveat caveat) {
        if (!agrees) {
            notes.caveats.add(caveat);
        }
    }

    private boolean hasAny(String... keys) {
        return Stream.of(keys).anyMatch(document::has);
    }

    private static @Nullable Address address(JsonNode value) {
        Account account = Fields.account(value);
        return account == null ? null : account.address();
    }

    private Reading unmapped(Code code, String observation) {
        document.properties().stream()
                .map(Map.Entry::getKey)
                .limit(MOST_QUOTED_KEYS)
                .forEach(key -> notes.quoted.add(new Untrusted("erc8004.feedback.document.key", key)));
        return ends(code, observation);
    }

    private Reading malformed(String field, JsonNode value, String observation) {
        quote(field, value);
        return ends(Code.MALFORMED_PROOF, observation);
    }

    private void quote(String field, JsonNode value) {
        if (!Fields.isBlank(value)) {
            notes.quoted.add(new Untrusted("erc8004.feedback.document." + field, Fields.text(value)));
        }
    }

    private Reading ends(Code code, String observation) {
        return new Reading.Judged(notes.verdict(code, observation));
    }
}

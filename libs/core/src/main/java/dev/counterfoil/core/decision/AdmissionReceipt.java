package dev.counterfoil.core.decision;

import dev.counterfoil.core.log.NoteKey;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.signing.KeySet;
import dev.counterfoil.core.signing.Rejected;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * An admission with everything that it was worked out from. It travels as a JWS.
 *
 * @param iss the origin of the admitting party's log
 * @param jti the id of its record there
 */
public record AdmissionReceipt(
        String iss,
        UUID jti,
        Instant at,
        String definition,
        Link entry,
        Proposal proposal,
        Vouched vouched,
        Admission admission) {
    public static final String TYPE = "counterfoil-admission+jwt";

    public static AdmissionReceipt judge(
            String iss, UUID id, Instant at, Link entry, Proposal proposal, Vouched vouched) {
        return new AdmissionReceipt(
                iss,
                id,
                at,
                Admission.DEFINITION,
                entry,
                proposal,
                vouched,
                Admission.of(entry, proposal, vouched, at));
    }

    /** Checks the signature and derives the verdict again. Throws {@link Unproven} if either does not hold. */
    public static AdmissionReceipt open(Jws signed, List<NoteKey> keys) {
        AdmissionReceipt receipt;
        try {
            String issuer = signed.open(TYPE, signers(keys.stream()), AdmissionReceipt.class).iss;
            // Among several parties' keys, one party must not be able to speak in another's name.
            receipt = signed.open(
                    TYPE, signers(keys.stream().filter(key -> key.name().equals(issuer))), AdmissionReceipt.class);
        } catch (Rejected rejected) {
            throw new Unproven("the receipt " + rejected.getMessage());
        }
        Admission derived = Admission.of(receipt.entry, receipt.proposal, receipt.vouched, receipt.at);
        if (!outline(derived).equals(outline(receipt.admission))) {
            throw new Unproven("the signer said %s, but its own inputs give %s%s; this receipt proves it wrong"
                    .formatted(
                            receipt.admission.verdict(),
                            derived.verdict(),
                            derived.verdict() == receipt.admission.verdict() ? " by other checks" : ""));
        }
        return receipt;
    }

    private static KeySet signers(Stream<NoteKey> keys) {
        return new KeySet(keys.flatMap(key -> key.ed25519().stream()).toList());
    }

    /** All but the wording, which another version may have put differently. */
    private static List<Object> outline(Admission admission) {
        return List.of(
                admission.verdict(),
                admission.riskBand(),
                admission.checks().stream()
                        .map(check -> check.code() + check.passed())
                        .toList());
    }
}

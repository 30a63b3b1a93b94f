package dev.counterfoil.ledger.decisions;

import dev.counterfoil.core.decision.Admission;
import dev.counterfoil.core.decision.AdmissionReceipt;
import dev.counterfoil.core.decision.Link;
import dev.counterfoil.core.decision.RiskBand;
import dev.counterfoil.core.decision.Vouched;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.recorder.Entry;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.UUID;

/**
 * The content of an admission's record, which is also the answer.
 *
 * @param receipt a JWS with the verdict and everything that it was derived from; only this is signed
 */
@RegisterForReflection(
        targets = {
            Admitted.class,
            AdmissionReceipt.class,
            Admission.class,
            Admission.Check.class,
            Vouched.class,
            Link.class,
            Jws.class
        })
public record Admitted(
        UUID id,
        Admission.Verdict verdict,
        RiskBand riskBand,
        List<Admission.Check> checks,
        String entryHash,
        Jws receipt) {
    static final Entry.Kind KIND = new Entry.Kind("decision.admission", 1);
}

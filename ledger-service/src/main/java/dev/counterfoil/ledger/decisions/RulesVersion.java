package dev.counterfoil.ledger.decisions;

import dev.counterfoil.core.decision.AdmissionRules;
import dev.counterfoil.recorder.Entry;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.UUID;

/** The content of the record of a change to an operator's admission rules, which is also the answer. */
@RegisterForReflection
public record RulesVersion(UUID id, int version, AdmissionRules rules) {
    static final Entry.Kind KIND = new Entry.Kind("decision.rules", 1);
}

package dev.counterfoil.gate.facts;

import dev.counterfoil.core.history.Familiarity;
import dev.counterfoil.core.policy.Situation;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.watch.Score;

/** Everything measured for one question. */
public record Evidence(
        Snapshot payee, Measurement<Familiarity> familiarity, Measurement<Score> pattern, Situation.Index index) {
    public Situation.Facts facts() {
        return new Situation.Facts(payee.state(), payee.flows(), familiarity);
    }
}

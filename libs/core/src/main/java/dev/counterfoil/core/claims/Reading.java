package dev.counterfoil.core.claims;

/** How far a document gets on its own. */
public sealed interface Reading permits Reading.Judged, OpenClaim {
    /** No chain needs to be asked. */
    record Judged(Verdict verdict) implements Reading {}
}

package dev.counterfoil.core.claims;

/** What came of a claim. These are not a scale: unknown is no worse than true. */
public enum Outcome {
    TRUE,
    FALSE,
    NO_CLAIM,
    UNKNOWN
}

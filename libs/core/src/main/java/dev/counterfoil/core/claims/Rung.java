package dev.counterfoil.core.claims;

/** The last step of the ladder that a claim passed. */
public enum Rung {
    DECLARED,
    RESOLVABLE,
    INTACT,
    PARSED,
    TRUE
}

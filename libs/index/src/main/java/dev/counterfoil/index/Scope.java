package dev.counterfoil.index;

/** On whose behalf a wallet is tracked. A reader sees only what its own scope covers. */
public enum Scope {
    ENROLLED,
    PUBLIC
}

package dev.counterfoil.core.watch;

/** The twelve things that the scorer looks at. */
public enum Feature {
    AMOUNT,
    NEW_PAYEE_SIZE,
    PLAIN_KEY,
    PROBE,
    LOOK_ALIKE,
    APPROVAL,
    RHYTHM,
    BALANCE_SHARE,
    BURST,
    DAY_TOTAL,
    DORMANCY,
    NEWCOMER
}

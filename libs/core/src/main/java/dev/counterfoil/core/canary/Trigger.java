package dev.counterfoil.core.canary;

/** A way in which a canary is touched. */
public enum Trigger {
    NONCE,
    CODE,
    DELEGATION,
    GAS_FUNDING,
    INBOUND_TRANSFER,
    OUTBOUND_TRANSFER,
    APPROVAL,
    PERMIT2,
    AUTHORIZATION,
    GATE_CHECK,
    PROXY_CALL,
    REPORTED,
    TEST,
    ZERO_VALUE,
    UNLISTED_TOKEN;

    /** Whether any stranger can cause it. */
    public boolean noise() {
        return this == ZERO_VALUE || this == UNLISTED_TOKEN;
    }
}

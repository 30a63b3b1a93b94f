package dev.counterfoil.testkit.rpc;

/** Why the front did not pass a call on, or did not pass its answer back. */
public enum Refused {
    RATE,
    BLOCK_RANGE,
    LOG_COUNT,
    BATCH,
    STATE_OVERRIDE,
    PAST_HEAD,
    PRUNED,
    /** A log left out of an answer, with no error. */
    LOST,
    STALLED,
    DOWN
}

package dev.counterfoil.index;

/** Why a transfer is not a counted payment. Where several apply, the first here is given. */
public enum Exclusion {
    /** It moved nothing. Anyone can make a token log such a transfer out of any wallet. */
    ZERO_VALUE,
    /** The wallet was not bound to the registration at the time. */
    BEFORE_REGISTRATION,
    /** The other side is the agent's too. */
    OWN_ADDRESS,
    /** The wallet received as much, within 2%, in the same transaction. */
    PASS_THROUGH,
    /** The payee minted its own token to the wallet in the same transaction, as a vault or a pool does. */
    OWN_POSITION
}

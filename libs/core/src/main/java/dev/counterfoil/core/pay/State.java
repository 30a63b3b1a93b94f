package dev.counterfoil.core.pay;

import java.util.Locale;

/** Where a payment stands. Money can move only from {@link #SIGNED} on. */
public enum State {
    /** Its nonce is stored, and the Gate has not answered. */
    ASKED,
    /** The Gate warned, and approvals are missing. */
    PENDING,
    /** It has its approvals, and is signed when the agent asks again, if the Gate still agrees. */
    APPROVED,
    /** Its money counts as gone. Whether it has moved is unknown. */
    SIGNED,
    /** A final block shows it paid. */
    SETTLED,
    /** A final block shows its nonce cancelled. */
    CANCELLED,
    /** A final block is past its last moment, and its nonce is unused. */
    EXPIRED,
    /** The Gate blocked it. */
    REFUSED,
    /** An operator refused it. */
    DECLINED,
    /** It was not approved or not collected in time, and was never signed. */
    LAPSED;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}

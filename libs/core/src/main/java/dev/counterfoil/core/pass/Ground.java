package dev.counterfoil.core.pass;

/** Why a Pass is revoked. */
public record Ground(Reason reason, String detail) {
    public enum Reason {
        CHECK_TURNED,
        OWNER_CHANGED,
        WALLETS_CHANGED,
        UNPUBLISHED,
        NO_LONGER_COVERED,
        KEY_WITHDRAWN
    }
}

package dev.counterfoil.ledger.log;

/** To sign anything now could give the log a second view. The message says what is wrong, and the way forward. */
public final class Refusal extends IllegalStateException {
    private static final String WAY_FORWARD = ". Put the right database back, or go on under a new origin:"
            + " `counterfoil serve --new-origin`, or a new counterfoil.log.origin with counterfoil.log.new-origin=true";

    Refusal(String what) {
        this(what, WAY_FORWARD);
    }

    private Refusal(String what, String wayForward) {
        super(what + wayForward);
    }

    /** No origin can go on from a tree that is not whole. */
    static Refusal damaged(String what) {
        return new Refusal(
                what, ". Restore the rows of ledger.inbox, log.run and log.tile, or the whole database, from a backup");
    }
}

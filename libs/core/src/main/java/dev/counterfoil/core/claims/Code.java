package dev.counterfoil.core.claims;

import static dev.counterfoil.core.claims.Outcome.FALSE;
import static dev.counterfoil.core.claims.Outcome.NO_CLAIM;
import static dev.counterfoil.core.claims.Outcome.UNKNOWN;
import static dev.counterfoil.core.claims.Rung.DECLARED;
import static dev.counterfoil.core.claims.Rung.INTACT;
import static dev.counterfoil.core.claims.Rung.PARSED;
import static dev.counterfoil.core.claims.Rung.RESOLVABLE;

/** Every way in which a check can end. */
public enum Code {
    MALFORMED_URI(DECLARED, UNKNOWN),
    UNSUPPORTED_URI(DECLARED, UNKNOWN),
    GONE(DECLARED, UNKNOWN),
    NOT_FETCHED(DECLARED, UNKNOWN),

    EMPTY_DOCUMENT(RESOLVABLE, UNKNOWN),
    NO_COMMITMENT(RESOLVABLE, UNKNOWN),
    HASH_MISMATCH(RESOLVABLE, UNKNOWN),
    CID_UNVERIFIED(RESOLVABLE, UNKNOWN),

    MALFORMED_DOCUMENT(INTACT, UNKNOWN),
    UNKNOWN_SHAPE(INTACT, UNKNOWN),
    AMBIGUOUS_SHAPE(INTACT, UNKNOWN),

    NO_PAYMENT_CITED(PARSED, NO_CLAIM),

    MALFORMED_PROOF(PARSED, UNKNOWN),
    UNKNOWN_NETWORK(PARSED, UNKNOWN),
    CHAIN_NOT_FOLLOWED(PARSED, UNKNOWN),
    NODE_FAILED(PARSED, UNKNOWN),
    RECEIPT_UNAVAILABLE(PARSED, UNKNOWN),
    UNLISTED_TOKEN(PARSED, UNKNOWN),
    PAYMENT_NOT_VISIBLE(PARSED, UNKNOWN),
    PROOF_NOT_COMMITTED(PARSED, UNKNOWN),

    NO_SUCH_TRANSACTION(PARSED, FALSE),
    REVERTED(PARSED, FALSE),
    PAID_ANOTHER(PARSED, FALSE),
    NOTHING_PAID(PARSED, FALSE),

    PAID(Rung.TRUE, Outcome.TRUE);

    final Rung rung;
    final Outcome outcome;

    Code(Rung rung, Outcome outcome) {
        this.rung = rung;
        this.outcome = outcome;
    }

    /** Whether the check was stopped by something that may pass, and so learnt nothing against an earlier verdict. */
    public boolean isInterruption() {
        return switch (this) {
            case NOT_FETCHED, CID_UNVERIFIED, CHAIN_NOT_FOLLOWED, NODE_FAILED, RECEIPT_UNAVAILABLE -> true;
            default -> false;
        };
    }
}

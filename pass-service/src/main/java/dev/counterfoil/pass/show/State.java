package dev.counterfoil.pass.show;

import dev.counterfoil.core.pass.Checks;
import dev.counterfoil.core.pass.Revocations;
import dev.counterfoil.pass.issue.LivePass;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** How a Pass stands now. Only the first is a Pass to rely on. */
enum State {
    HOLDS("holds", "#1a7f37"),
    DOES_NOT_HOLD("does not hold", "#b42318"),
    REVOKED("revoked", "#b42318"),
    /** Its checks held, but the issuer has fallen behind and might have missed a ground to revoke it. */
    OVERDUE("overdue", "#9a6700"),
    SHADOW("shadow, unsigned", Badge.GREY);

    final String words;
    final String colour;

    State(String words, String colour) {
        this.words = words;
        this.colour = colour;
    }

    static State of(LivePass live, boolean shadow, Instant checkedAt) {
        Instant lastLook = Collections.max(List.of(checkedAt, live.pass().issuedAt()));
        if (shadow || !live.jws().isSigned()) {
            return SHADOW;
        } else if (live.revocation() != null) {
            return REVOKED;
        } else if (!live.pass().holds()) {
            return DOES_NOT_HOLD;
        }
        return Checks.isStale(lastLook, Revocations.OLD_AFTER, Instant.now()) ? OVERDUE : HOLDS;
    }
}

package dev.counterfoil.core.pass;

import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.signing.KeySet;
import dev.counterfoil.core.signing.Rejected;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What can be told of a Pass offline.
 *
 * @param pass null unless its signature is good
 */
public record Examination(
        Outcome outcome, String detail, @Nullable Pass pass) {
    /** How far the issuer's clock may be ahead. Expiry gets no such allowance. */
    private static final Duration SKEW = Duration.ofMinutes(1);

    public enum Outcome {
        HOLDS,
        ALTERED,
        UNSIGNED,
        UNKNOWN_KEY,
        NOT_A_PASS,
        NOT_YET_ISSUED,
        EXPIRED,
        REVOKED,
        WRONG_LIST,
        CHECKS_NOT_HELD
    }

    public static Examination of(Jws jws, KeySet keys, @Nullable Revocations list, Instant now) {
        try {
            return of(jws.open(Pass.TYPE, keys, Pass.class), list, now);
        } catch (Rejected rejected) {
            Outcome outcome =
                    switch (rejected.fault()) {
                        case ALTERED -> Outcome.ALTERED;
                        case UNSIGNED -> Outcome.UNSIGNED;
                        case UNKNOWN_KEY -> Outcome.UNKNOWN_KEY;
                        case WRONG_TYPE -> Outcome.NOT_A_PASS;
                    };
            return new Examination(outcome, "it " + rejected.getMessage(), null);
        }
    }

    private static Examination of(Pass pass, @Nullable Revocations list, Instant now) {
        Optional<Revocations.Revoked> revoked = list == null ? Optional.empty() : list.find(pass);
        if (revoked.isPresent()) {
            String reason = revoked.get().reason().name().toLowerCase(Locale.ROOT);
            Instant at = Instant.ofEpochSecond(revoked.get().at());
            return new Examination(Outcome.REVOKED, "it was revoked at " + at + " (" + reason + ")", pass);
        } else if (!now.isBefore(pass.expiresAt())) {
            return new Examination(Outcome.EXPIRED, "it expired at " + pass.expiresAt(), pass);
        } else if (pass.issuedAt().isAfter(now.plus(SKEW))) {
            String detail = "it is dated " + pass.issuedAt() + ", which is ahead of this machine's clock";
            return new Examination(Outcome.NOT_YET_ISSUED, detail, pass);
        } else if (!pass.holds()) {
            return new Examination(Outcome.CHECKS_NOT_HELD, "not all of its checks held", pass);
        } else if (list != null && !list.speaksFor(pass)) {
            String detail = "this list cannot say whether it is revoked; ask its issuer for /api/pass/revocations?sub="
                    + pass.sub();
            return new Examination(Outcome.WRONG_LIST, detail, pass);
        }
        return new Examination(Outcome.HOLDS, "all eight checks held at " + pass.issuedAt(), pass);
    }
}

package dev.counterfoil.core.pass;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The claims of a revocation list: the revoked Passes that would otherwise be live. Times are Unix seconds.
 *
 * @param checkedAt when every Pass was last compared with its sources; zero if never
 * @param published whether it speaks for every published Pass
 * @param covers the subjects for all of whose Passes it speaks
 */
public record Revocations(
        String iss, long iat, long checkedAt, boolean published, List<String> covers, List<Revoked> revoked) {
    public static final String TYPE = "counterfoil-pass-revocations+jwt";

    /** Beyond this, a list or a live issuer may well have missed a revocation. */
    public static final Duration OLD_AFTER = Duration.ofMinutes(5);

    public record Revoked(UUID jti, long at, Ground.Reason reason) {}

    public boolean speaksFor(Pass pass) {
        return iss.equals(pass.iss()) && ((published && pass.published()) || covers.contains(pass.sub()));
    }

    public Optional<Revoked> find(Pass pass) {
        return revoked.stream().filter(entry -> entry.jti().equals(pass.jti())).findFirst();
    }
}

package dev.counterfoil.pass.issue;

import dev.counterfoil.core.pass.Ground;
import dev.counterfoil.core.pass.Pass;
import dev.counterfoil.core.signing.Jws;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A Pass that has not expired.
 *
 * @param listed whether its revocation is on record. One whose key was withdrawn is revoked before that.
 */
public record LivePass(Pass pass, Jws jws, @Nullable Revocation revocation, boolean listed) {
    public record Revocation(Instant at, Ground ground) {}
}

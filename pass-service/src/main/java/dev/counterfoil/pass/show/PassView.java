package dev.counterfoil.pass.show;

import dev.counterfoil.core.pass.Check;
import dev.counterfoil.core.pass.Ground;
import dev.counterfoil.core.pass.Pass;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.pass.issue.LivePass;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A Pass as the API shows it. Only {@code jws} is signed.
 *
 * @param id its {@code jti}, and the id of its record
 * @param holds whether all its checks held and, as far as is known now, still do
 * @param checkedAt when it was last compared with its sources
 * @param lastRevocation of this Pass if it is revoked, else of the newest earlier one that would still be live
 * @param jws null in shadow
 */
@RegisterForReflection
record PassView(
        UUID id,
        boolean holds,
        State state,
        String issuer,
        String sub,
        long chain,
        List<Address> wallets,
        Pass.@Nullable Registration registration,
        boolean published,
        List<Check> checks,
        Instant issuedAt,
        Instant expiresAt,
        Instant checkedAt,
        boolean revoked,
        @Nullable LastRevocation lastRevocation,
        String definition,
        @Nullable String jws) {

    @RegisterForReflection
    record LastRevocation(UUID id, Instant at, Ground.Reason reason, String detail) {}

    /** Of the first of these Passes. */
    static PassView of(List<LivePass> newestFirst, boolean shadow, Instant checkedAt) {
        LivePass live = newestFirst.get(0);
        Pass pass = live.pass();
        State state = State.of(live, shadow, checkedAt);
        boolean revoked = live.revocation() != null;
        return new PassView(
                pass.jti(),
                pass.holds() && !revoked && state != State.OVERDUE,
                state,
                pass.iss(),
                pass.sub(),
                pass.chain(),
                pass.wallets(),
                pass.registration(),
                pass.published(),
                pass.checks(),
                pass.issuedAt(),
                pass.expiresAt(),
                Collections.max(List.of(checkedAt.truncatedTo(ChronoUnit.SECONDS), pass.issuedAt())),
                revoked,
                lastRevocation(newestFirst),
                pass.definition(),
                state == State.SHADOW ? null : live.jws().compact());
    }

    private static @Nullable LastRevocation lastRevocation(List<LivePass> newestFirst) {
        for (LivePass live : newestFirst) {
            LivePass.Revocation revocation = live.revocation();
            if (revocation != null) {
                Ground ground = revocation.ground();
                return new LastRevocation(live.pass().jti(), revocation.at(), ground.reason(), ground.detail());
            }
        }
        return null;
    }
}

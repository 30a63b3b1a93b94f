package dev.counterfoil.core.pass;

import dev.counterfoil.core.value.Address;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A Pass's claims. Times are Unix seconds, as in any JWT.
 *
 * @param registration null for an enrolled agent, whose operator has only named its wallets
 * @param published whether the public revocation list speaks for it
 * @param block how far the chain was indexed
 */
public record Pass(
        String iss,
        String sub,
        UUID jti,
        long iat,
        long exp,
        long chain,
        List<Address> wallets,
        @Nullable Registration registration,
        boolean published,
        long block,
        boolean holds,
        List<Check> checks,
        String definition) {
    public static final String TYPE = "counterfoil-pass+jwt";

    /** A token of an ERC-8004 identity registry. The id is a string, since it can be too large for a JSON number. */
    public record Registration(Address registry, String id, Address owner) {}

    /** Whom a Pass is about. Its wallets are sorted, so that equal holders are equal. */
    public record Holder(
            String sub,
            long chain,
            List<Address> wallets,
            @Nullable Registration registration,
            boolean published) {
        public Holder {
            wallets = wallets.stream().sorted().toList();
        }
    }

    public static Pass issue(String issuer, UUID id, Holder holder, long block, List<Check> checks, Instant now) {
        return new Pass(
                issuer,
                holder.sub(),
                id,
                now.getEpochSecond(),
                now.plus(PassDefinition.VALID_FOR).getEpochSecond(),
                holder.chain(),
                holder.wallets(),
                holder.registration(),
                holder.published(),
                block,
                checks.stream().allMatch(Check::isHeld),
                checks,
                PassDefinition.ID);
    }

    public Instant issuedAt() {
        return Instant.ofEpochSecond(iat);
    }

    public Instant expiresAt() {
        return Instant.ofEpochSecond(exp);
    }

    public Instant renewsAt() {
        return issuedAt().plus(PassDefinition.RENEWED_AFTER);
    }

    /** Whether a new Pass would say the same. Sentences may differ, in a date for one. */
    public boolean stillDescribes(Holder holder, List<Check> current) {
        return holder.equals(new Holder(sub, chain, wallets, registration, published))
                && results(checks).equals(results(current));
    }

    private static List<Check.Result> results(List<Check> checks) {
        return checks.stream().map(Check::result).toList();
    }

    /** Why it must be revoked, if it now says more than is so. What has only got better is no ground. */
    public Optional<Ground> groundAgainst(Holder holder, List<Check> current) {
        List<Check.Code> held =
                checks.stream().filter(Check::isHeld).map(Check::code).toList();
        List<String> turned = current.stream()
                .filter(check -> !check.isHeld() && held.contains(check.code()))
                .map(check -> check.outcome() + ": " + check.detail())
                .toList();
        if (!Objects.equals(registration, holder.registration())) {
            return Optional.of(new Ground(Ground.Reason.OWNER_CHANGED, "The registration changed owner."));
        } else if (!wallets.equals(holder.wallets())) {
            return Optional.of(new Ground(Ground.Reason.WALLETS_CHANGED, "The agent's wallets changed."));
        } else if (published && !holder.published()) {
            return Optional.of(new Ground(Ground.Reason.UNPUBLISHED, "Its operator no longer publishes it."));
        }
        return turned.isEmpty()
                ? Optional.empty()
                : Optional.of(new Ground(Ground.Reason.CHECK_TURNED, String.join(" ", turned)));
    }
}

package dev.counterfoil.core.blast;

import dev.counterfoil.core.blast.Lead.Via;
import dev.counterfoil.core.blast.WalletState.Grant;
import dev.counterfoil.core.blast.WalletState.Holding;
import dev.counterfoil.core.facts.PayeeState.CodeKind;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How much of one holding its allowances let others take, in the token's units. */
final class Exposure {
    final Holding holding;

    /** In a fixed order. */
    final List<Grant> open;

    /** How many allowances the token or Permit2 did not give. */
    final long unread;

    private final @Nullable BigInteger conduit;

    Exposure(Holding holding, List<Grant> grants, Instant time) {
        var own = new TreeMap<Lead, Grant>(Lead.ORDER);
        grants.stream()
                .filter(grant -> grant.lead().token().equals(holding.asset().token()))
                .forEach(grant -> own.put(grant.lead(), grant));
        this.holding = holding;
        this.open = own.values().stream().filter(grant -> grant.isOpen(time)).toList();
        this.unread =
                own.values().stream().filter(grant -> grant.units() == null).count();
        this.conduit = own.values().stream()
                .filter(grant -> grant.lead().isConduit())
                .findAny()
                .map(Grant::units)
                .orElse(null);
    }

    /** What this spender could take if no other took anything. Permit2 only passes on, so it takes nothing itself. */
    @Nullable
    BigInteger alone(Grant grant) {
        return grant.lead().isConduit() ? BigInteger.ZERO : least(holding.units(), usable(grant));
    }

    /** What all the spenders could take between them. */
    @Nullable
    BigInteger together() {
        BigInteger throughPermit2 = sum(Via.PERMIT2);
        BigInteger passed = throughPermit2.signum() == 0 ? throughPermit2 : least(conduit, throughPermit2);
        return passed == null ? null : least(holding.units(), sum(Via.ERC20).add(passed));
    }

    /** Any contract can claim to hold an allowance, so only a listed token's word is taken for this. */
    boolean isUnlimitedToKey(Grant grant) {
        BigInteger usable = usable(grant);
        return holding.asset().listed()
                && grant.spenderKind() != CodeKind.CONTRACT
                && usable != null
                && holding.asset().isUnlimited(usable);
    }

    private @Nullable BigInteger usable(Grant grant) {
        return grant.lead().via() == Via.PERMIT2 ? least(conduit, grant.units()) : grant.units();
    }

    private BigInteger sum(Via via) {
        return open.stream()
                .filter(grant -> grant.lead().via() == via && !grant.lead().isConduit())
                .map(grant -> Objects.requireNonNull(grant.units()))
                .reduce(BigInteger.ZERO, BigInteger::add);
    }

    private static @Nullable BigInteger least(@Nullable BigInteger one, @Nullable BigInteger other) {
        return one == null || other == null ? null : one.min(other);
    }
}

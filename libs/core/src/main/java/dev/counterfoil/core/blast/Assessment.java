package dev.counterfoil.core.blast;

import dev.counterfoil.core.blast.Radius.Allowance;
import dev.counterfoil.core.blast.Radius.Balance;
import dev.counterfoil.core.blast.WalletState.Control;
import dev.counterfoil.core.blast.WalletState.Grant;
import dev.counterfoil.core.facts.PayeeState.CodeKind;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** From what was read of a wallet to its blast radius. */
public final class Assessment {
    /** What no measurement can see. */
    public static final List<String> NEVER_SEEN = List.of(
            "Permits and authorizations that are signed but not yet submitted. One for Permit2 can take as much as the"
                    + " token's approval to Permit2 allows.",
            "Approvals that a token does not log, unless the token is listed and the spender well known.",
            "Tokens that are neither listed nor named by an approval, NFTs, positions in protocols, and other chains.");

    /** The last second that RFC 3339 can write. */
    private static final long LAST_TIME = 253_402_300_799L;

    private final WalletState state;
    private final Moment at;
    private final List<Exposure> exposures;

    /**
     * Where and when a wallet was read.
     *
     * @param behind by how many blocks the node was behind the index
     */
    public record Moment(
            long chainId, long block, Bytes32 blockHash, Instant blockTime, Instant measuredAt, long behind) {}

    private Assessment(WalletState state, Moment at) {
        this.state = state;
        this.at = at;
        this.exposures = state.holdings().stream()
                .map(holding -> new Exposure(holding, state.grants(), at.blockTime()))
                .toList();
    }

    public static Radius of(WalletState state, Moment at, Leads leads, Search search) {
        return new Assessment(state, at).radius(leads, search);
    }

    private Radius radius(Leads leads, Search search) {
        List<Balance> balances = exposures.stream().map(Assessment::balance).toList();
        List<Allowance> allowances = exposures.stream()
                .flatMap(exposure -> exposure.open.stream().map(grant -> allowance(exposure, grant)))
                .toList();
        int toKeys = (int) allowances.stream().filter(Allowance::unlimitedToKey).count();
        boolean blind = leads.listedDropped()
                || exposures.stream()
                        .anyMatch(
                                each -> each.unread > 0 && each.holding.asset().listed());
        Control control = state.control();
        return new Radius(
                state.wallet(),
                at.chainId(),
                at.block(),
                at.blockHash(),
                at.blockTime(),
                at.measuredAt(),
                BlastDefinition.ID,
                sum(balances, Balance::usd),
                sum(balances, Balance::exposedUsd),
                toKeys == 0 && blind ? null : toKeys,
                control.kind(),
                control.delegate(),
                control.codeHash(),
                control.sweeper(),
                control.sweeperFamily(),
                balances,
                allowances,
                search,
                notSeen(leads, search));
    }

    private static Balance balance(Exposure exposure) {
        Asset asset = exposure.holding.asset();
        BigInteger units = exposure.holding.units();
        BigInteger exposed = exposure.together();
        return new Balance(
                asset.token(),
                asset.symbol(),
                asset.claimedSymbol(),
                asset.decimals(),
                text(units),
                asset.price(),
                asset.value(units),
                text(exposed),
                asset.value(exposed));
    }

    private Allowance allowance(Exposure exposure, Grant grant) {
        Asset asset = exposure.holding.asset();
        Lead lead = grant.lead();
        BigInteger units = Objects.requireNonNull(grant.units());
        BigInteger exposed = exposure.alone(grant);
        Long expiry = grant.expiry();
        return new Allowance(
                lead.token(),
                asset.symbol(),
                lead.spender(),
                grant.spenderKind(),
                lead.via(),
                units.toString(),
                asset.isUnlimited(units),
                exposure.isUnlimitedToKey(grant),
                expiry == null || expiry > LAST_TIME ? null : Instant.ofEpochSecond(expiry),
                text(exposed),
                asset.value(exposed),
                Revocation.of(at.chainId(), state.wallet(), lead));
    }

    private List<String> notSeen(Leads leads, Search search) {
        var lacks = new ArrayList<String>();
        if (at.behind() > 0) {
            lacks.add("The newest " + at.behind() + " blocks: the node is behind the index.");
        }
        if (!search.complete()) {
            lacks.add(unsearched("listed", search.sinceBlock()));
        }
        if (!Objects.equals(search.otherTokensSinceBlock(), 0L)) {
            lacks.add(unsearched("unlisted", search.otherTokensSinceBlock()));
        }
        if (leads.listedDropped()) {
            lacks.add("Listed tokens' allowances beyond " + BlastDefinition.LISTED_LEADS + ".");
        }
        if (leads.othersDropped()) {
            lacks.add("Unlisted tokens' allowances beyond " + BlastDefinition.OTHER_LEADS + ".");
        }
        exposures.forEach(exposure -> lacks.addAll(unread(exposure)));
        if (state.control().kind() == CodeKind.CONTRACT) {
            lacks.add("Who controls this wallet: it is a contract, so one key may move all of it or none.");
        } else if (state.control().sweeper() == null) {
            lacks.add("Whether the delegate is a sweeper: its code could not be examined.");
        }
        return lacks;
    }

    private static String unsearched(String tokens, @Nullable Long sinceBlock) {
        return "Approvals of " + tokens + " tokens that only logs "
                + (sinceBlock == null
                        ? "would show: none were searched."
                        : "before block " + sinceBlock + " would show.");
    }

    private static List<String> unread(Exposure exposure) {
        Asset asset = exposure.holding.asset();
        BigInteger units = exposure.holding.units();
        String name = Objects.toString(asset.symbol(), "token " + asset.token());
        var lacks = new ArrayList<String>();
        if (units == null) {
            lacks.add("The balance of " + name + ": it gave no answer.");
        } else if (units.signum() > 0 && asset.value(units) == null) {
            lacks.add("The value of " + name + ", which is in no total: "
                    + asset.price().notMeasured() + ".");
        }
        if (exposure.unread > 0) {
            lacks.add("Allowances of " + name + ": " + exposure.unread + " could not be read.");
        }
        return lacks;
    }

    private static @Nullable Usd sum(List<Balance> balances, Function<Balance, @Nullable Usd> part) {
        return balances.stream()
                .map(part)
                .filter(Objects::nonNull)
                .reduce(Usd::plus)
                .orElse(null);
    }

    private static @Nullable String text(@Nullable BigInteger units) {
        return units == null ? null : units.toString();
    }
}

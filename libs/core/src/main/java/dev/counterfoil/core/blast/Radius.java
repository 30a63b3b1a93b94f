package dev.counterfoil.core.blast;

import dev.counterfoil.core.facts.PayeeState.CodeKind;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.core.value.Usd;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One wallet's blast radius, as it is recorded and answered. Token units are decimal strings.
 *
 * @param totalUsd what the key could move, of the assets that have a price; null if none has
 * @param exposedUsd the part of that which spenders could take without the key
 * @param unlimitedToKeys open unlimited allowances of listed tokens to plain keys and delegated accounts; null if none
 *     was found and some allowance could not be read
 * @param notSeen what this measurement in particular lacks
 */
public record Radius(
        Address wallet,
        long chainId,
        long block,
        Bytes32 blockHash,
        Instant blockTime,
        Instant measuredAt,
        String definition,
        @Nullable Usd totalUsd,
        @Nullable Usd exposedUsd,
        @Nullable Integer unlimitedToKeys,
        CodeKind kind,
        @Nullable Address delegate,
        @Nullable Bytes32 codeHash,
        @Nullable Boolean sweeper,
        @Nullable String sweeperFamily,
        List<Balance> balances,
        List<Allowance> allowances,
        Search search,
        List<String> notSeen) {

    /**
     * A holding, and its worth.
     *
     * @param token null for the chain's own coin
     * @param exposedUnits what all of its spenders could take between them
     */
    public record Balance(
            @Nullable Address token,
            @Nullable String symbol,
            @Nullable Untrusted claimedSymbol,
            @Nullable Integer decimals,
            @Nullable String units,
            Price price,
            @Nullable Usd usd,
            @Nullable String exposedUnits,
            @Nullable Usd exposedUsd) {}

    /**
     * An open allowance.
     *
     * @param unlimitedToKey whether it is among those that the wallet's count is of
     * @param expiresAt null if it never does, or not before the year 10000
     * @param exposedUnits what this spender could take if no other took anything
     */
    public record Allowance(
            Address token,
            @Nullable String symbol,
            Address spender,
            CodeKind spenderKind,
            Lead.Via via,
            String units,
            boolean unlimited,
            boolean unlimitedToKey,
            @Nullable Instant expiresAt,
            @Nullable String exposedUnits,
            @Nullable Usd exposedUsd,
            Revocation revoke) {}
}

package dev.counterfoil.gate.agents;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.InvalidInput;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Tells which chain a request is about. */
@Singleton
public class ChainChoice {
    private final Chains chains;

    ChainChoice(Chains chains) {
        this.chains = chains;
    }

    /** The one it names, or else its CAIP-10 payee's, or else the only one there is. */
    public Chain of(@Nullable String named, @Nullable Account payee) {
        Long payeeOn = payee == null ? null : payee.chainId();
        if (payeeOn == null) {
            return chains.choose(named);
        }
        return chains.byId(payeeOn)
                .filter(chain -> isBlank(named) || chain.equals(chains.choose(named)))
                .orElseThrow(() -> new InvalidInput("this account is on chain " + payeeOn + ", which is not "
                                + (isBlank(named) ? "followed here" : "the one named"))
                        .in("payee"));
    }

    /** For a question whose answer is the same on every mainnet: as {@link #of}, but by default the first of those. */
    public Chain network(@Nullable String named, @Nullable Account payee) {
        return !isBlank(named) || (payee != null && payee.chainId() != null)
                ? of(named, payee)
                : chains.all().stream()
                        .filter(chain -> !chain.profile().testnet())
                        .findFirst()
                        .orElse(chains.all().get(0));
    }

    private static boolean isBlank(@Nullable String named) {
        return named == null || named.isEmpty();
    }
}

package dev.counterfoil.gate.agents;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.InvalidInput;
import jakarta.inject.Singleton;
import java.util.stream.Collectors;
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
        String wanted = named == null && payee != null && payee.chainId() != null
                ? payee.chainId().toString()
                : named;
        if (wanted == null) {
            if (chains.all().size() != 1) {
                throw new InvalidInput("several are followed here, so name one: " + listed()).in("chain");
            }
            return chains.all().get(0);
        }
        Chain chain = chains.find(wanted)
                .orElseThrow(() -> new InvalidInput("this chain is not followed here; these are: " + listed())
                        .in(named == null ? "payee" : "chain"));
        if (payee != null && !payee.isOn(chain.profile().id())) {
            throw new InvalidInput("this account is on chain " + payee.chainId() + ", not on "
                            + chain.profile().name())
                    .in("payee");
        }
        return chain;
    }

    /** For a question whose answer is the same on every mainnet: as {@link #of}, but by default the first of those. */
    public Chain network(@Nullable String named, @Nullable Account payee) {
        return named != null || (payee != null && payee.chainId() != null)
                ? of(named, payee)
                : chains.all().stream()
                        .filter(chain -> !chain.profile().testnet())
                        .findFirst()
                        .orElse(chains.all().get(0));
    }

    private String listed() {
        return chains.all().stream()
                .map(chain -> chain.profile().name() + " (" + chain.profile().id() + ")")
                .collect(Collectors.joining(", "));
    }
}

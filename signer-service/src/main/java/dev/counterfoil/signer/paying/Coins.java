package dev.counterfoil.signer.paying;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.chain.Token;
import dev.counterfoil.core.pay.Coin;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.problem.Problem.Code;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can be paid in: each followed chain's dollar tokens whose EIP-712 domain its profile gives. */
@Singleton
class Coins {
    final List<Coin> all = new ArrayList<>();
    private final Chains chains;

    Coins(Chains chains) {
        this.chains = chains;
        for (Chain chain : chains.all()) {
            ChainProfile profile = chain.profile();
            for (Token token : profile.tokens()) {
                Token.Domain domain = token.domain();
                if (token.dollar() && domain != null) {
                    all.add(new Coin(
                            profile.id(),
                            profile.name(),
                            token.symbol(),
                            token.address(),
                            token.decimals(),
                            domain.name(),
                            domain.version()));
                }
            }
        }
    }

    /** By symbol or address. */
    Coin named(@Nullable String chain, String token) {
        ChainProfile profile = chains.choose(chain).profile();
        List<Coin> there =
                all.stream().filter(coin -> coin.chainId() == profile.id()).toList();
        return there.stream()
                .filter(coin -> coin.symbol().equalsIgnoreCase(token)
                        || coin.address().hex().equalsIgnoreCase(token))
                .findFirst()
                .orElseThrow(() -> Code.DENIED.because("token: %s is not paid in on %s; these are: %s"
                        .formatted(
                                Json.quotable(token),
                                profile.name(),
                                there.stream()
                                        .map(coin -> coin.symbol() + " " + coin.address())
                                        .toList())));
    }
}

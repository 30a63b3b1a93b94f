package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.USDC;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;

/** Address poisoning: getting a look-alike of a real payee into a victim's history. */
public final class Poisoner {
    private static final String TRANSFER_FROM = "transferFrom(address,address,uint256)";

    private final Devnet chain;
    private final Wallet wallet;

    Poisoner(Devnet chain) {
        this.chain = chain;
        wallet = chain.wallet("poisoner");
    }

    /** An address with the same first five and last five digits, and no known key. */
    public static Address lookAlikeOf(Address genuine) {
        String hex = genuine.hex();
        return new Address(hex.substring(0, 7) + Abi.keccak(hex).hex().substring(2, 32) + hex.substring(37));
    }

    /** Real USDC logs a transfer of nothing from the victim, who took no part. */
    public Mined zeroValue(Address victim, Address lookAlike) {
        return wallet.calls(USDC, TRANSFER_FROM, victim, lookAlike, 0);
    }

    /** A new contract that calls itself USDC logs that the victim paid. */
    public Mined fakeToken(Address victim, Address lookAlike, Usd amount) {
        return wallet.calls(chain.contracts().fakeToken(), TRANSFER_FROM, victim, lookAlike, amount);
    }

    /** The look-alike is given a little real USDC and sends it to the victim. Returns that last transaction. */
    public Mined dust(Address victim, Address lookAlike, Usd amount) {
        chain.mint(wallet, amount);
        wallet.pays(lookAlike, amount);
        return chain.actAs(lookAlike).pays(victim, amount);
    }
}

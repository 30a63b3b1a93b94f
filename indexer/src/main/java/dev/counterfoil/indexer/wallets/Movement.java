package dev.counterfoil.indexer.wallets;

import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.index.Exclusion;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** A transfer as one of its two wallets sees it. */
record Movement(
        Log log,
        Token token,
        Address wallet,
        boolean outgoing,
        Address counterparty,
        BigInteger units,
        @Nullable Bytes32 nonce,
        @Nullable Exclusion exclusion) {
    @Nullable
    Usd usd() {
        return token.dollar() ? Usd.ofUnits(units, token.decimals()) : null;
    }

    /** Whether it is dollars leaving a wallet that the party reads for an enrolment, which budgets are kept from. */
    boolean feeds(Party party) {
        return outgoing && token.dollar() && units.signum() > 0 && party.isEnrolled(wallet, log.block());
    }

    Movement excluded(Exclusion why) {
        return new Movement(log, token, wallet, outgoing, counterparty, units, nonce, why);
    }
}

package dev.counterfoil.indexer.wallets;

import dev.counterfoil.chain.Abi;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.Approvals.Via;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An allowance being set, in a token itself or in Permit2. */
record Allowance(
        Log log,
        Address wallet,
        Address token,
        Address spender,
        Via via,
        BigInteger units,
        @Nullable Long expiration) {
    static final Bytes32 PERMIT2_APPROVAL = TokenEvent.PERMIT2_APPROVAL;
    static final Bytes32 PERMIT2_PERMIT = TokenEvent.PERMIT2_PERMIT;
    static final Bytes32 PERMIT2_LOCKDOWN = Abi.hash("Lockdown(address,address,address)");

    static Allowance of(Log log, TokenEvent.Approval approval) {
        return new Allowance(
                log, approval.owner(), log.address(), approval.spender(), Via.ERC20, approval.units(), null);
    }

    /** A lockdown is an allowance of nothing. */
    static Optional<Allowance> ofPermit2(Log log) {
        List<Bytes32> topics = log.topics();
        byte[] data = log.bytes();
        if (!log.address().equals(ChainProfile.PERMIT2) || topics.size() < 2 || data.length < 64) {
            return Optional.empty();
        }
        Address owner = topics.get(1).address();
        if (topics.get(0).equals(PERMIT2_LOCKDOWN)) {
            Address token = Address.of(Arrays.copyOfRange(data, 12, 32));
            Address spender = Address.of(Arrays.copyOfRange(data, 44, 64));
            return Optional.of(new Allowance(log, owner, token, spender, Via.PERMIT2, BigInteger.ZERO, null));
        }
        if (topics.size() != 4 || !List.of(PERMIT2_APPROVAL, PERMIT2_PERMIT).contains(topics.get(0))) {
            return Optional.empty();
        }
        return Optional.of(new Allowance(
                log,
                owner,
                topics.get(2).address(),
                topics.get(3).address(),
                Via.PERMIT2,
                new BigInteger(1, data, 0, 32),
                new BigInteger(1, data, 58, 6).longValue()));
    }
}

package dev.counterfoil.chain;

import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a token's log says. Anyone can emit these, so the caller checks that the log's contract is a listed token. */
public sealed interface TokenEvent {
    Bytes32 TRANSFER = Abi.hash("Transfer(address,address,uint256)");
    Bytes32 APPROVAL = Abi.hash("Approval(address,address,uint256)");
    Bytes32 PERMIT2_APPROVAL = Abi.hash("Approval(address,address,address,uint160,uint48)");
    Bytes32 PERMIT2_PERMIT = Abi.hash("Permit(address,address,address,uint160,uint48,uint48)");
    Bytes32 AUTHORIZATION_USED = Abi.hash("AuthorizationUsed(address,bytes32)");

    Bytes32 AUTHORIZATION_CANCELED = Abi.hash("AuthorizationCanceled(address,bytes32)");

    Set<Bytes32> FREEZES = Arrays.stream(FreezeStyle.values())
            .flatMap(style -> style.freezeTopics().stream())
            .collect(Collectors.toUnmodifiableSet());
    Set<Bytes32> RELEASES = Arrays.stream(FreezeStyle.values())
            .flatMap(style -> style.releaseTopics().stream())
            .collect(Collectors.toUnmodifiableSet());

    /** Uniswap v2, v3 and v4, Aerodrome, PancakeSwap v3, Balancer v2, Curve and CoW Protocol, in that order. */
    Set<Bytes32> SWAPS = Stream.of(
                    "Swap(address,uint256,uint256,uint256,uint256,address)",
                    "Swap(address,address,int256,int256,uint160,uint128,int24)",
                    "Swap(bytes32,address,int128,int128,uint160,uint128,int24,uint24)",
                    "Swap(address,address,uint256,uint256,uint256,uint256)",
                    "Swap(address,address,int256,int256,uint160,uint128,int24,uint128,uint128)",
                    "Swap(bytes32,address,address,uint256,uint256)",
                    "TokenExchange(address,int128,uint256,int128,uint256)",
                    "Trade(address,address,address,uint256,uint256,uint256,bytes)")
            .map(Abi::hash)
            .collect(Collectors.toUnmodifiableSet());

    record Transfer(Address from, Address to, BigInteger units) implements TokenEvent {}

    record Approval(Address owner, Address spender, BigInteger units) implements TokenEvent {}

    /** An EIP-3009 authorization was spent. Its transfer is the token's next log. */
    record AuthorizationUsed(Address authorizer, Bytes32 nonce) implements TokenEvent {}

    /** The issuer froze or released an address. */
    record Freeze(Address account, boolean frozen) implements TokenEvent {}

    /** The log's contract says that it exchanged one token for another. */
    record Swap(Address venue) implements TokenEvent {}

    /** Empty for any other event, and for one of another shape, such as an ERC-721 transfer. */
    static Optional<TokenEvent> of(Log log) {
        List<Bytes32> topics = log.topics();
        if (topics.isEmpty()) {
            return Optional.empty();
        }
        Bytes32 event = topics.get(0);
        byte[] data = log.bytes();
        if (topics.size() == 3 && data.length == 32 && (event.equals(TRANSFER) || event.equals(APPROVAL))) {
            Address first = topics.get(1).address();
            Address second = topics.get(2).address();
            var units = new BigInteger(1, data);
            return Optional.of(
                    event.equals(TRANSFER) ? new Transfer(first, second, units) : new Approval(first, second, units));
        }
        if (topics.size() == 3 && event.equals(AUTHORIZATION_USED)) {
            return Optional.of(new AuthorizationUsed(topics.get(1).address(), topics.get(2)));
        }
        // Tether does not index the address; the other issuers do.
        if ((FREEZES.contains(event) || RELEASES.contains(event)) && (topics.size() == 2 || data.length == 32)) {
            Bytes32 account = topics.size() == 2 ? topics.get(1) : Bytes32.of(data);
            return Optional.of(new Freeze(account.address(), FREEZES.contains(event)));
        }
        return SWAPS.contains(event) ? Optional.of(new Swap(log.address())) : Optional.empty();
    }
}

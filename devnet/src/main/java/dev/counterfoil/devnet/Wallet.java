package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.FACILITATOR;
import static dev.counterfoil.devnet.Devnet.PERMIT2;
import static dev.counterfoil.devnet.Devnet.USDC;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.web3j.utils.Numeric;

/** An account that acts. Amounts are USDC. It is given gas when it needs some. */
public final class Wallet {
    private static final Bytes32 USDC_DOMAIN = Key.domain("USD Coin", "2", USDC);
    private static final Bytes32 AUTHORIZATION = Abi.keccak("TransferWithAuthorization(address from,address to,"
            + "uint256 value,uint256 validAfter,uint256 validBefore,bytes32 nonce)");
    private static final Bytes32 CANCELLATION = Abi.keccak("CancelAuthorization(address authorizer,bytes32 nonce)");
    private static final Bytes32 PERMIT =
            Abi.keccak("Permit(address owner,address spender,uint256 value,uint256 nonce,uint256 deadline)");
    private static final String REDEEM =
            "transferWithAuthorization(address,address,uint256,uint256,uint256,bytes32,uint8,bytes32,bytes32)";

    private final Devnet chain;
    private final Address address;
    private final @Nullable Key key;

    Wallet(Devnet chain, Address address, @Nullable Key key) {
        this.chain = chain;
        this.address = address;
        this.key = key;
    }

    public Address address() {
        return address;
    }

    public Usd balance() {
        return chain.balanceOf(address);
    }

    public Mined pays(Address payee, Usd amount) {
        return calls(USDC, "transfer(address,uint256)", payee, amount);
    }

    public Mined pays(Wallet payee, Usd amount) {
        return pays(payee.address, amount);
    }

    /** Pays as x402 does: this wallet signs an EIP-3009 authorization, and the facilitator sends it. */
    public Mined paysByAuthorization(Address payee, Usd amount, Bytes32 nonce) {
        BigInteger validBefore = Devnet.UNLIMITED;
        var signed = key().sign(USDC_DOMAIN, Abi.hash(AUTHORIZATION, address, payee, amount, 0, validBefore, nonce));
        return chain.facilitator()
                .calls(USDC, REDEEM, address, payee, amount, 0, validBefore, nonce, signed.v(), signed.r(), signed.s());
    }

    /** With a random nonce. */
    public Mined paysByAuthorization(Address payee, Usd amount) {
        return paysByAuthorization(payee, amount, Abi.keccak(UUID.randomUUID().toString()));
    }

    /** Signs the cancellation of an EIP-3009 nonce, which the facilitator sends. */
    public Mined cancelsAuthorization(Bytes32 nonce) {
        var signed = key().sign(USDC_DOMAIN, Abi.hash(CANCELLATION, address, nonce));
        return chain.facilitator()
                .calls(
                        USDC,
                        "cancelAuthorization(address,bytes32,uint8,bytes32,bytes32)",
                        address,
                        nonce,
                        signed.v(),
                        signed.r(),
                        signed.s());
    }

    /** Signs an EIP-2612 permit, which the facilitator sends. {@code earlier} counts this wallet's permits so far. */
    public Mined permits(Address spender, Usd amount, int earlier) {
        var signed = key().sign(USDC_DOMAIN, Abi.hash(PERMIT, address, spender, amount, earlier, Devnet.UNLIMITED));
        return chain.facilitator()
                .calls(
                        USDC,
                        "permit(address,address,uint256,uint256,uint8,bytes32,bytes32)",
                        address,
                        spender,
                        amount,
                        Devnet.UNLIMITED,
                        signed.v(),
                        signed.r(),
                        signed.s());
    }

    public Mined approves(Address spender, Usd amount) {
        return calls(USDC, "approve(address,uint256)", spender, amount);
    }

    public Mined approvesUnlimited(Address spender) {
        return calls(USDC, "approve(address,uint256)", spender, Devnet.UNLIMITED);
    }

    /** An allowance inside Permit2. It can be spent only as far as Permit2 itself is approved. */
    public Mined approvesThroughPermit2(Address spender, Usd amount, Instant expiry) {
        return calls(
                PERMIT2, "approve(address,address,uint160,uint48)", USDC, spender, amount, expiry.getEpochSecond());
    }

    /** A real EIP-7702 transaction. The facilitator sends it, and it raises this wallet's nonce by one. */
    public Mined delegatesTo(Address delegate) {
        synchronized (chain.transactions()) {
            var authorization = key().authorize(delegate, chain.transactions().nonce(address));
            var fields = Map.<String, Object>of("to", FACILITATOR, "authorizationList", List.of(authorization));
            return chain.transactions().send("a delegation", FACILITATOR, fields);
        }
    }

    public Mined undelegates() {
        return delegatesTo(Address.ZERO);
    }

    /** Delegates to a new sweeper of the CrimeEnjoyor v1 shape, and points it at the thief. */
    public Mined isSweptTo(Address thief) {
        delegatesTo(chain.contracts().sweeper());
        return chain.facilitator().calls(address, "initialize(address)", thief);
    }

    /** Sends the chain's own coin. */
    public Mined sendsNative(Address to, BigInteger wei) {
        return send("a native payment", to, wei, "0x");
    }

    /** Calls any function. {@link Abi#call} says which arguments there can be. */
    public Mined calls(Address contract, String signature, Object... arguments) {
        return send(signature, contract, BigInteger.ZERO, Abi.call(signature, arguments));
    }

    Key key() {
        if (key == null) {
            throw new DevnetFailure(address + " has no key here, so it cannot sign; use Devnet.wallet()");
        }
        return key;
    }

    private Mined send(String what, Address to, BigInteger wei, String data) {
        if (key != null) {
            return chain.transactions().send(what, key, to, wei, data);
        }
        return chain.transactions()
                .send(what, address, Map.of("to", to, "value", Numeric.encodeQuantity(wei), "data", data));
    }

    @Override
    public String toString() {
        return address.toString();
    }
}

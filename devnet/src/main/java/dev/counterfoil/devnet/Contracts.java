package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.USDC;
import static dev.counterfoil.devnet.Devnet.usd;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/** Contracts for a story to pay, delegate to or trade with. Every call deploys anew. */
public final class Contracts {
    /** anvil's third unlocked account. */
    private static final Address DEPLOYER = Address.parse("0x3C44CdDdB6a900fa2b585dd299e03d12FA4293BC");

    private final Devnet chain;

    Contracts(Devnet chain) {
        this.chain = chain;
    }

    /** A delegate with {@code initialize(address)} and {@code destination()}. {@link Wallet#isSweptTo} sets one up. */
    public Address sweeper() {
        return deploy(Artifacts.own("Sweeper"));
    }

    /** A delegate that sends all native value on to the thief, and whose selectors are on no list. */
    public Address unlistedSweeper(Address thief) {
        return deploy(Artifacts.own("UnlistedSweeper"), thief);
    }

    /** An ordinary contract that keeps what it gets. */
    public Address till() {
        return deploy(Artifacts.own("Till"));
    }

    /** An ERC-1967 proxy. */
    public Address proxy(Address implementation) {
        return deploy(Artifacts.own("SlotProxy"), implementation);
    }

    /** An EIP-1167 clone: the bytes that the EIP specifies, around the address. */
    public Address cloneOf(Address implementation) {
        return deploy("0x3d602d80600a3d3981f3363d3d373d3d3d363d73"
                + implementation.hex().substring(2) + "5af43d82803e903d91602b57fd5bf3");
    }

    /** Anyone's {@code transferFrom} makes it log that transfer. */
    public Address fakeToken() {
        return deploy(Artifacts.own("FakeToken"));
    }

    /** An ordinary ERC-20 of 18 decimals that no profile lists. Anyone can {@code mint(address,uint256)}. */
    public Address otherToken() {
        return deploy(Artifacts.own("OtherToken"));
    }

    /** Uniswap's merkle distributor, unfunded, with one claim: index 0 and an empty proof. */
    public Address distributor(Address claimant, Usd amount) {
        Bytes32 leaf = Abi.hashOfHex(Abi.encode(0) + claimant.hex().substring(2) + Abi.encode(amount));
        return deploy(Artifacts.merkleDistributor(), USDC, leaf);
    }

    /** Claims from a {@link #distributor}, or from a proxy before one. */
    public Mined claim(Address distributor, Wallet claimant, Usd amount) {
        return claimant.calls(distributor, "claim(uint256,address,uint256,bytes32[])", 0, claimant, amount, List.of());
    }

    public Router router() {
        return new Router(deploy(Artifacts.own("Router")));
    }

    /** An ERC-4626 vault of USDC. */
    public Vault vault() {
        return new Vault(deploy(Artifacts.own("Vault"), USDC));
    }

    /** A real Uniswap v2 pair with a million USDC and a million of another token. */
    public Pool pool() {
        var deployer = new Wallet(chain, DEPLOYER, null);
        Address other = otherToken();
        Address factory = deploy(Artifacts.uniswapFactory(), Address.ZERO);
        deployer.calls(factory, "createPair(address,address)", USDC, other);
        Address pair = Abi.word(chain.rpc().view(factory, "getPair(address,address)", USDC, other), 0)
                .address();
        chain.mint(pair, usd("1000000"));
        deployer.calls(other, "mint(address,uint256)", pair, BigInteger.TEN.pow(24));
        deployer.calls(pair, "mint(address)", deployer);
        return new Pool(pair, other, router());
    }

    /** Deploys any creation code, given as hex. */
    public Address deploy(String creationCode, Object... arguments) {
        Mined creation = chain.transactions()
                .send("a deployment", DEPLOYER, Map.of("data", creationCode + Abi.encode(arguments)));
        return Address.parse(creation.receipt().required("contractAddress").asText());
    }

    public record Router(Address address) {
        /** After two exact approvals, one transaction moves {@code received} into the wallet and {@code passedOn} out. */
        public Mined passThrough(Wallet from, Wallet wallet, Address to, Usd received, Usd passedOn) {
            from.approves(address, received);
            wallet.approves(address, passedOn);
            String signature = "passThrough(address,address,address,address,uint256,uint256)";
            return from.calls(address, signature, USDC, from, wallet, to, received, passedOn);
        }
    }

    public record Vault(Address address) {
        /** After an exact approval, one transaction moves the USDC, mints shares and logs Deposit. */
        public Mined deposit(Wallet saver, Usd amount) {
            saver.approves(address, amount);
            return saver.calls(address, "deposit(uint256,address)", amount, saver);
        }
    }

    /** The address is the pair's. */
    public record Pool(Address address, Address otherToken, Router router) {
        /** After an exact approval, one transaction moves the USDC from the trader to the pair, which logs Swap. */
        public Mined swap(Wallet trader, Usd amount) {
            trader.approves(router.address(), amount);
            return trader.calls(router.address(), "swap(address,address,uint256)", USDC, address, amount);
        }
    }
}

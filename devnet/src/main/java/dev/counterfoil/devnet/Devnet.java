package dev.counterfoil.devnet;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A real local chain, and the start of every story told on it.
 *
 * <pre>{@code
 * try (var chain = Devnet.start()) {
 *     Wallet buyer = chain.wallet();
 *     chain.mint(buyer, usd("100"));
 *     Registration agent = chain.register(buyer, "shopper");
 *     buyer.pays(chain.wallet(), usd("0.05"));
 * }
 * }</pre>
 *
 * <p>A verb returns once its transaction is mined, and throws {@link DevnetFailure} with the reason if it reverts.
 * Verbs may be called from any thread.
 */
public final class Devnet implements AutoCloseable {
    public static final long CHAIN_ID = 31337;
    public static final Address USDC = Address.parse("0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913");
    public static final Address PERMIT2 = Address.parse("0x000000000022D473030F116dDEE9F6B43aC78BA3");
    public static final Address MULTICALL3 = Address.parse("0xcA11bde05977b3631167028862bE2a173976CA11");
    public static final Address IDENTITY = Address.parse("0x8004A169FB4a3325136EB29fA0ceB6D2e539a432");
    public static final Address REPUTATION = Address.parse("0x8004BAa17C55a88189AE136b182e5fdA19dE9b63");
    public static final Address VALIDATION = Address.parse("0x8004Cc8439f36fd5F9F049D9fF86523Df6dAAB58");

    /** ETH in dollars, at the address of Base's feed. {@code set(int256,uint256)} gives it another price and date. */
    public static final Address ETH_FEED = Address.parse("0x71041dddad3595F9CEd3DcCFBe3D1F4b0a16Bb70");

    /** MetaMask's EIP-7702 delegate: a wallet product, not a sweeper. */
    public static final Address METAMASK_DELEGATE = Address.parse("0x63c0c19a282a1B52b07dD5a65b58948A07DAE32B");

    /** anvil's first unlocked account. It mints, freezes and pauses USDC. */
    public static final Address USDC_MINTER = Address.parse("0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266");

    /** anvil's second unlocked account. It sends what others only sign: EIP-3009 payments and delegations. */
    public static final Address FACILITATOR = Address.parse("0x70997970C51812dc3A010C7d01b50e0d17dc79C8");

    /** An ERC-20 allowance with no limit. */
    public static final BigInteger UNLIMITED = BigInteger.TWO.pow(256).subtract(BigInteger.ONE);

    private final @Nullable Anvil anvil;
    private final Rpc rpc;
    private final Transactions transactions;
    private final Blocks blocks;

    private Devnet(URI url, @Nullable Anvil anvil) {
        this.anvil = anvil;
        rpc = new Rpc(url);
        transactions = new Transactions(rpc);
        blocks = new Blocks(rpc);
    }

    /** A new chain whose time is the wall clock's. */
    public static Devnet start() {
        return startAgo(Duration.ZERO);
    }

    /** A new chain whose clock is this far behind, for a story with a past. {@link Blocks#catchUp} ends the past. */
    public static Devnet startAgo(Duration ago) {
        var anvil = Anvil.start(Instant.now().minus(ago));
        try {
            var chain = new Devnet(anvil.url(), anvil);
            chain.rpc.call("anvil_setLoggingEnabled", false);
            chain.blocks.setClock(Instant.now().minus(ago));
            new Genesis(chain).install();
            return chain;
        } catch (RuntimeException e) {
            anvil.stop();
            throw e;
        }
    }

    /** Drives a local chain that someone else started. Closing it leaves that chain running. */
    public static Devnet attach(URI url) {
        var chain = new Devnet(url, null);
        BigInteger id = Rpc.quantity(chain.rpc.call("eth_chainId"));
        if (!id.equals(BigInteger.valueOf(CHAIN_ID))) {
            throw new DevnetFailure("that node serves chain " + id + ", not the local chain " + CHAIN_ID);
        }
        return chain;
    }

    public static Usd usd(String dollars) {
        return Usd.parse(dollars);
    }

    public URI url() {
        return rpc.url();
    }

    public Rpc rpc() {
        return rpc;
    }

    /** Time, empty blocks and reorgs. */
    public Blocks blocks() {
        return blocks;
    }

    /** Sweepers, proxies, a pool, a vault and the like, deployed on request. */
    public Contracts contracts() {
        return new Contracts(this);
    }

    /** The three ways to plant an address in a victim's history. */
    public Poisoner poisoner() {
        return new Poisoner(this);
    }

    /** A wallet that the chain has never seen. */
    public Wallet wallet() {
        return wallet(UUID.randomUUID().toString());
    }

    /** The same label always gives the same key. */
    public Wallet wallet(String label) {
        var key = new Key(label);
        return new Wallet(this, key.address(), key);
    }

    /** Sends as any address, without its key. Such a wallet cannot sign. */
    public Wallet actAs(Address address) {
        rpc.call("anvil_impersonateAccount", address);
        return new Wallet(this, address, null);
    }

    /** {@link #USDC_MINTER}, as a wallet. */
    public Wallet issuer() {
        return new Wallet(this, USDC_MINTER, null);
    }

    public Mined mint(Address to, Usd amount) {
        return issuer().calls(USDC, "mint(address,uint256)", to, amount);
    }

    public Mined mint(Wallet to, Usd amount) {
        return mint(to.address(), amount);
    }

    public Mined freeze(Address address) {
        return issuer().calls(USDC, "blacklist(address)", address);
    }

    public Mined unfreeze(Address address) {
        return issuer().calls(USDC, "unBlacklist(address)", address);
    }

    public Usd balanceOf(Address holder) {
        Bytes32 units = Abi.word(rpc.view(USDC, "balanceOf(address)", holder), 0);
        return new Usd(Abi.number(units).longValueExact());
    }

    /** Registers an agent whose record, an inline {@code data:} URI, carries this name. */
    public Registration register(Wallet owner, String name) {
        return registerUri(owner, Registration.uriNaming(name));
    }

    public Registration registerUri(Wallet owner, String uri) {
        return new Registration(this, owner, owner.calls(IDENTITY, "register(string)", uri));
    }

    /** Kills the node, for good. To take a node away and bring it back, put a front before it. */
    public void stop() {
        if (anvil == null) {
            throw new DevnetFailure("only the one who started a chain can stop it");
        }
        close();
    }

    @Override
    public void close() {
        blocks.stopTicking();
        if (anvil != null) {
            anvil.stop();
        }
    }

    Transactions transactions() {
        return transactions;
    }

    Wallet facilitator() {
        return new Wallet(this, FACILITATOR, null);
    }
}

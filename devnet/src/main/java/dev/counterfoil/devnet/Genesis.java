package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.IDENTITY;
import static dev.counterfoil.devnet.Devnet.METAMASK_DELEGATE;
import static dev.counterfoil.devnet.Devnet.MULTICALL3;
import static dev.counterfoil.devnet.Devnet.PERMIT2;
import static dev.counterfoil.devnet.Devnet.REPUTATION;
import static dev.counterfoil.devnet.Devnet.UNLIMITED;
import static dev.counterfoil.devnet.Devnet.USDC;
import static dev.counterfoil.devnet.Devnet.VALIDATION;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import java.util.List;
import java.util.Map;

/** Puts the contracts that every story needs at their fixed addresses. */
final class Genesis {
    private static final Address SIGNATURE_CHECKER = unowned("signature checker");
    private static final Address FIAT_TOKEN = unowned("fiat token");

    private static final Address BLOCK_HASH_HISTORY = Address.parse("0x0000F90827F1C53a10cb7A02335B175320002935");

    private final Devnet chain;
    private final Rpc rpc;

    Genesis(Devnet chain) {
        this.chain = chain;
        this.rpc = chain.rpc();
    }

    void install() {
        // EIP-2935's contract gains a storage slot with every block, which soon makes mining many times slower.
        rpc.call("anvil_setCode", BLOCK_HASH_HISTORY, "0x");
        rpc.call("anvil_setCode", PERMIT2, Artifacts.permit2Runtime());
        place(MULTICALL3, Artifacts.multicall3());
        place(IDENTITY, Artifacts.own("IdentityRegistry"));
        place(REPUTATION, Artifacts.own("ReputationRegistry"), IDENTITY);
        place(VALIDATION, Artifacts.own("ValidationRegistry"), IDENTITY);
        place(METAMASK_DELEGATE, Artifacts.metaMaskDelegate(), unowned("delegation manager"), unowned("entry point"));
        place(Devnet.ETH_FEED, Artifacts.own("PriceFeed"));
        installUsdc();
    }

    /** As on the real chains: FiatToken behind its own proxy, taken through every version's initializer. */
    private void installUsdc() {
        place(SIGNATURE_CHECKER, Artifacts.signatureChecker());
        place(FIAT_TOKEN, Artifacts.fiatToken(SIGNATURE_CHECKER));
        place(USDC, Artifacts.fiatTokenProxy(), FIAT_TOKEN);
        storeInProxy("implementation", FIAT_TOKEN);
        storeInProxy("admin", unowned("proxy admin"));

        Wallet issuer = chain.issuer();
        String initialize = "initialize(string,string,string,uint8,address,address,address,address)";
        issuer.calls(USDC, initialize, "USD Coin", "USDC", "USD", 6, issuer, issuer, issuer, issuer);
        issuer.calls(USDC, "initializeV2(string)", "USD Coin");
        issuer.calls(USDC, "initializeV2_1(address)", issuer);
        issuer.calls(USDC, "initializeV2_2(address[],string)", List.of(), "USDC");
        issuer.calls(USDC, "configureMinter(address,uint256)", issuer, UNLIMITED);
    }

    private void storeInProxy(String slot, Address value) {
        rpc.call("anvil_setStorageAt", USDC, Abi.keccak("org.zeppelinos.proxy." + slot), Bytes32.of(value));
    }

    /** Runs creation code at the address itself, so that immutables are right. What it stores is not kept. */
    private void place(Address at, String creationCode, Object... arguments) {
        var override = Map.of(at.hex(), Map.of("code", creationCode + Abi.encode(arguments)));
        rpc.call("anvil_setCode", at, rpc.call("eth_call", Map.of("to", at), "latest", override));
    }

    private static Address unowned(String label) {
        return Abi.keccak(label).address();
    }
}

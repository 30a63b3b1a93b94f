package dev.counterfoil.chain;

import dev.counterfoil.chain.ChainProfile.Registries;
import dev.counterfoil.core.value.Address;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The chains that need no configuration. */
public final class Profiles {
    private static final Token BASE_USDC = usdc("0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913", "USD Coin");

    /** Its depth is the 20 minutes that a block takes to become final on Ethereum. */
    public static final ChainProfile BASE = new ChainProfile(
            8453,
            "base",
            false,
            List.of(
                    BASE_USDC,
                    dollar("USDT", "0xfde4C96c8593536E31F229EA8f37b2ADa2699bb2", 6, FreezeStyle.NONE),
                    eurc("0x60a3E35Cc302bFA44Cb288Bc5a4F316Fdb1adb42"),
                    dollar("DAI", "0x50c5725949A6F0c72E6C4a641F24049A917DB0Cb", 18, FreezeStyle.NONE)),
            Registries.mainnet(41_663_783),
            600,
            Duration.ofSeconds(2),
            false);

    public static final ChainProfile ETHEREUM = new ChainProfile(
            1,
            "ethereum",
            false,
            List.of(
                    usdc("0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48", "USD Coin"),
                    dollar("USDT", "0xdAC17F958D2ee523a2206206994597C13D831ec7", 6, FreezeStyle.TETHER),
                    eurc("0x1aBaEA1f7C830bD89Acc67eC4af516284b1bC33c"),
                    dollar("PYUSD", "0x6c3ea9036406852006290770BEdFcAbA0e23A0e8", 6, FreezeStyle.PAXOS),
                    dollar("DAI", "0x6B175474E89094C44Da98b954EedeAC495271d0F", 18, FreezeStyle.NONE)),
            Registries.mainnet(24_339_871),
            65,
            Duration.ofSeconds(12),
            false);

    public static final ChainProfile MONAD = new ChainProfile(
            143,
            "monad",
            false,
            List.of(
                    usdc("0x754704Bc059F8C67012fEd69BC8A327a5aafb603", "USDC"),
                    dollar("USDT0", "0xe7cd86e13AC4309349F30B3435a9d337750fC82D", 6, FreezeStyle.USDT0)),
            Registries.mainnet(52_952_790),
            30,
            Duration.ofMillis(400),
            false);

    public static final ChainProfile BASE_SEPOLIA = new ChainProfile(
            84_532,
            "base-sepolia",
            true,
            List.of(usdc("0x036CbD53842c5426634e7929541eC2318f3dCF7e", "USDC")),
            Registries.testnet(36_304_165),
            600,
            Duration.ofSeconds(2),
            false);

    /** The demo's chain. */
    public static final ChainProfile LOCAL = new ChainProfile(
            31_337, "local", true, List.of(BASE_USDC), Registries.mainnet(0), 3, Duration.ofSeconds(1), true);

    private Profiles() {}

    public static Optional<ChainProfile> builtIn(long id) {
        return Stream.of(BASE, ETHEREUM, MONAD, BASE_SEPOLIA, LOCAL)
                .filter(profile -> profile.id() == id)
                .findFirst();
    }

    /** The least time between two blocks that the chain's protocol allows; zero where none is known. */
    public static Duration leastBlockGap(long id) {
        return Stream.of(BASE, ETHEREUM, BASE_SEPOLIA)
                .filter(profile -> profile.id() == id)
                .map(ChainProfile::blockTime)
                .findFirst()
                .orElse(Duration.ZERO);
    }

    private static Token usdc(String address, String domainName) {
        return new Token(
                "USDC", Address.parse(address), 6, true, new Token.Domain(domainName, "2"), FreezeStyle.CIRCLE);
    }

    private static Token eurc(String address) {
        return new Token("EURC", Address.parse(address), 6, false, null, FreezeStyle.CIRCLE);
    }

    private static Token dollar(String symbol, String address, int decimals, FreezeStyle freeze) {
        return new Token(symbol, Address.parse(address), decimals, true, null, freeze);
    }
}

package dev.counterfoil.chain;

import dev.counterfoil.core.blast.BlastDefinition;
import dev.counterfoil.core.value.Address;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What is asked of every wallet on a chain, and where prices come from.
 *
 * @param coin the symbol of the chain's own coin, which has 18 decimals
 * @param tokens the profile's, and wrapped coins
 * @param feeds in dollars, by symbol
 * @param spenders asked about directly, besides Permit2
 */
public record Listing(String coin, List<Token> tokens, Map<String, Feed> feeds, List<Address> spenders) {
    /** Uniswap's Universal Router 1.2 on Ethereum and Base, and 2.1.1 on Base and Monad. */
    private static final String ROUTER_1_2 = "0x3fC91A3afd70395Cd496C647d5a6CC9D4B2b7FAD";

    private static final String ROUTER_2_1 = "0xfdf682f51fe81aa4898f0ae2163d8a55c127fbc7";
    private static final String BASE_ETH_FEED = "0x71041dddad3595F9CEd3DcCFBe3D1F4b0a16Bb70";

    /** A contract with Chainlink's {@code latestRoundData()} and {@code decimals()}. */
    public record Feed(Address address, Duration maxAge) {
        public static final Duration USUAL_AGE = Duration.ofSeconds(BlastDefinition.PRICE_AGE_SECONDS);
    }

    /** A chain that is not built in has no feeds and no spenders. */
    public static Listing of(ChainProfile profile) {
        Listing extra = builtIn(profile.id());
        Stream<Token> wrapped = extra.tokens.stream().filter(token -> profile.tokens().stream()
                .noneMatch(own ->
                        own.address().equals(token.address()) || own.symbol().equals(token.symbol())));
        return new Listing(
                extra.coin, Stream.concat(profile.tokens().stream(), wrapped).toList(), extra.feeds, extra.spenders);
    }

    public boolean lists(Address token) {
        return tokens.stream().anyMatch(listed -> listed.address().equals(token));
    }

    private static Listing builtIn(long id) {
        if (id == Profiles.ETHEREUM.id()) {
            Feed eth = feed("0x5f4eC3Df9cbd43714FE2740f5E3616155c5b8419");
            return new Listing(
                    "ETH",
                    List.of(wrapped("WETH", "0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2")),
                    Map.of("ETH", eth, "WETH", eth, "EURC", feed("0x04F84020Fdf10d9ee64D1dcC2986EDF2F556DA11")),
                    addresses(
                            ROUTER_1_2,
                            "0x66a9893cc07d91d95644aedd05d03f95e1dba8af",
                            "0x4C82D1fBFe28C977cBB58D8C7FF8FCF9F70a2cCA"));
        } else if (id == Profiles.BASE.id()) {
            Feed eth = feed(BASE_ETH_FEED);
            return new Listing(
                    "ETH",
                    List.of(wrapped("WETH", "0x4200000000000000000000000000000000000006")),
                    Map.of("ETH", eth, "WETH", eth, "EURC", feed("0xDAe398520e2B67cd3f27aeF9Cf14D93D927f8250")),
                    addresses(ROUTER_1_2, "0x6ff5693b99212da76ad316178a184ab56d299b43", ROUTER_2_1));
        } else if (id == Profiles.MONAD.id()) {
            Feed mon = feed("0xBcD78f76005B7515837af6b50c7C52BCf73822fb");
            return new Listing(
                    "MON",
                    List.of(
                            wrapped("WMON", "0x3bd359C1119dA7Da1D913D1C4D2B7c461115433A"),
                            wrapped("WETH", "0xEE8c0E9f1BFFb4Eb878d8f15f368A02a35481242")),
                    Map.of("MON", mon, "WMON", mon, "WETH", feed("0x1B1414782B859871781bA3E4B0979b9ca57A0A04")),
                    addresses("0x0d97dc33264bfc1c226207428a79b26757fb9dc3", ROUTER_2_1));
        } else if (id == Profiles.LOCAL.id()) {
            return new Listing("ETH", List.of(), Map.of("ETH", feed(BASE_ETH_FEED)), addresses(ROUTER_1_2));
        }
        return new Listing(id == Profiles.BASE_SEPOLIA.id() ? "ETH" : "NATIVE", List.of(), Map.of(), List.of());
    }

    private static Feed feed(String address) {
        return new Feed(Address.parse(address), Feed.USUAL_AGE);
    }

    private static Token wrapped(String symbol, String address) {
        return new Token(symbol, Address.parse(address), 18, false, null, FreezeStyle.NONE);
    }

    private static List<Address> addresses(String... written) {
        return Stream.of(written).map(Address::parse).toList();
    }
}

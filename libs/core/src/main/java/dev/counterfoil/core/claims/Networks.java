package dev.counterfoil.core.claims;

import static java.util.Map.entry;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How documents name a chain. A name matches exactly or not at all, since a near miss could be another chain. */
final class Networks {
    static final Map<String, Long> NAMES = Map.ofEntries(
            entry("ethereum", 1L),
            entry("optimism", 10L),
            entry("bsc", 56L),
            entry("polygon", 137L),
            entry("monad", 143L),
            entry("base", 8453L),
            entry("monad-testnet", 10_143L),
            entry("local", 31_337L),
            entry("arbitrum", 42_161L),
            entry("celo", 42_220L),
            entry("avalanche", 43_114L),
            entry("base-sepolia", 84_532L),
            entry("sepolia", 11_155_111L));

    private static final Pattern NUMBERED = Pattern.compile("(?:eip155:)?([1-9]\\d{0,14})");

    private Networks() {}

    /** The chain id for a listed name, a CAIP-2 id or a number. */
    static @Nullable Long id(String network) {
        var numbered = NUMBERED.matcher(network);
        return numbered.matches() ? Long.valueOf(numbered.group(1)) : NAMES.get(network);
    }
}

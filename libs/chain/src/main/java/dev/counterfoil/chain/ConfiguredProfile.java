package dev.counterfoil.chain;

import dev.counterfoil.chain.ChainProfile.Registries;
import dev.counterfoil.chain.ChainsConfig.Settings;
import dev.counterfoil.chain.ChainsConfig.TokenSettings;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lays a chain's settings over its built-in profile, if it has one. */
final class ConfiguredProfile {
    private static final int MOST_DECIMALS = 36;

    private final String label;
    private final Settings settings;
    private final Optional<ChainProfile> builtIn;

    private ConfiguredProfile(String label, Settings settings) {
        this.label = label;
        this.settings = settings;
        this.builtIn = Profiles.builtIn(settings.id());
    }

    static ChainProfile of(long id, Map<String, Settings> configured) {
        List<ConfiguredProfile> given = configured.entrySet().stream()
                .filter(chain -> chain.getValue().id() == id)
                .map(chain -> new ConfiguredProfile(chain.getKey(), chain.getValue()))
                .toList();
        if (!given.isEmpty()) {
            given.get(0).check(given.size() == 1, "id", "another label has the same id");
            return given.get(0).profile();
        }
        return Profiles.builtIn(id)
                .orElseThrow(
                        () -> new InvalidInput(
                                "chain " + id + " has no built-in profile; set counterfoil.chains.NAME.id=" + id
                                        + " and beside it testnet, finality-depth, block-time and tokens (see docs/chains.md)"));
    }

    private ChainProfile profile() {
        String name = settings.name().or(() -> builtIn.map(ChainProfile::name)).orElse(label);
        boolean testnet = required("testnet", settings.testnet(), ChainProfile::testnet);
        int depth = required("finality-depth", settings.finalityDepth(), ChainProfile::finalityDepth);
        Duration blockTime = required("block-time", settings.blockTime(), ChainProfile::blockTime);
        check(name.matches("[a-z][a-z0-9-]*"), "name", "use lower-case letters, digits and hyphens, a letter first");
        check(depth >= 0, "finality-depth", "it cannot be negative");
        check(blockTime.toMillis() > 0, "block-time", "it must be at least a millisecond");
        boolean onDemand = settings.minesOnDemand()
                .or(() -> builtIn.map(ChainProfile::minesOnDemand))
                .orElse(false);
        return new ChainProfile(
                settings.id(), name, testnet, tokens(), registries(testnet), depth, blockTime, onDemand);
    }

    private List<Token> tokens() {
        var tokens = new LinkedHashMap<String, Token>();
        builtIn.ifPresent(profile -> profile.tokens().forEach(token -> tokens.put(token.symbol(), token)));
        new TreeMap<>(settings.tokens()).forEach((key, given) -> {
            Token token = token(key, given);
            tokens.put(token.symbol(), token);
        });
        check(tokens.values().stream().anyMatch(Token::dollar), "tokens", "list at least one dollar token");
        long addresses = tokens.values().stream().map(Token::address).distinct().count();
        check(addresses == tokens.size(), "tokens", "two symbols have the same address");
        return List.copyOf(tokens.values());
    }

    private Token token(String key, TokenSettings given) {
        String path = "tokens." + key;
        check(
                given.decimals() >= 0 && given.decimals() <= MOST_DECIMALS,
                path + ".decimals",
                "expected 0 to " + MOST_DECIMALS);
        check(
                given.domainName().isPresent() == given.domainVersion().isPresent(),
                path,
                "set both domain-name and domain-version, or neither");
        return new Token(
                key.toUpperCase(Locale.ROOT),
                address(path + ".address", given.address()),
                given.decimals(),
                given.dollar(),
                given.domainName()
                        .map(name ->
                                new Token.Domain(name, given.domainVersion().orElseThrow()))
                        .orElse(null),
                given.freeze());
    }

    private @Nullable Registries registries(boolean testnet) {
        Optional<Registries> known = builtIn.map(ChainProfile::registries);
        if (known.isEmpty() && settings.registryBlock().isEmpty()) {
            check(settings.identityRegistry().isEmpty(), "registry-block", "a chain with registries needs it");
            return null;
        }
        Registries usual = known.orElseGet(() -> testnet ? Registries.testnet(0) : Registries.mainnet(0));
        long firstBlock = settings.registryBlock().orElse(usual.firstBlock());
        check(firstBlock >= 0, "registry-block", "it cannot be negative");
        return new Registries(
                address(
                        "identity-registry",
                        settings.identityRegistry().orElse(usual.identity().hex())),
                address(
                        "reputation-registry",
                        settings.reputationRegistry().orElse(usual.reputation().hex())),
                address(
                        "validation-registry",
                        settings.validationRegistry().orElse(usual.validation().hex())),
                firstBlock);
    }

    private <T> T required(String key, Optional<T> given, Function<ChainProfile, T> known) {
        return given.or(() -> builtIn.map(known))
                .orElseThrow(() -> new InvalidInput("a chain that is not built in needs it").in(setting(key)));
    }

    private Address address(String key, String text) {
        try {
            return Address.parse(text);
        } catch (InvalidInput e) {
            throw e.in(setting(key));
        }
    }

    private void check(boolean holds, String key, String mend) {
        if (!holds) {
            throw new InvalidInput(mend).in(setting(key));
        }
    }

    private String setting(String key) {
        return "counterfoil.chains." + label + "." + key;
    }
}

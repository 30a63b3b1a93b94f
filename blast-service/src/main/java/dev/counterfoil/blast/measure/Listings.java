package dev.counterfoil.blast.measure;

import dev.counterfoil.blast.BlastConfig.ChainSettings;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Listing;
import dev.counterfoil.chain.Listing.Feed;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Lays a chain's settings over its built-in listing. */
final class Listings {
    private Listings() {}

    static Listing of(ChainProfile profile, Map<String, ChainSettings> configured) {
        Listing listing = Listing.of(profile);
        for (var chain : new TreeMap<>(configured).entrySet()) {
            if (chain.getValue().id() == profile.id()) {
                listing = with(listing, chain.getValue(), "counterfoil.blast.chains." + chain.getKey());
            }
        }
        return listing;
    }

    private static Listing with(Listing listing, ChainSettings settings, String prefix) {
        String coin = settings.coin().orElse(listing.coin()).toUpperCase(Locale.ROOT);
        var feeds = new HashMap<>(listing.feeds());
        settings.feeds().forEach((key, feed) -> {
            String symbol = key.toUpperCase(Locale.ROOT);
            String setting = prefix + ".feeds." + key;
            Duration maxAge = feed.maxAge().orElse(Feed.USUAL_AGE);
            if (!symbol.equals(coin)
                    && listing.tokens().stream()
                            .noneMatch(token -> token.symbol().equals(symbol))) {
                throw new InvalidInput("name the coin, " + coin + ", or a token listed under counterfoil.chains")
                        .in(setting);
            } else if (maxAge.toSeconds() <= 0) {
                throw new InvalidInput("it must be at least a second").in(setting + ".max-age");
            }
            feeds.put(symbol, new Feed(address(feed.address(), setting + ".address"), maxAge));
        });
        var spenders = new LinkedHashSet<>(listing.spenders());
        settings.spenders().orElse(List.of()).forEach(text -> spenders.add(address(text, prefix + ".spenders")));
        return new Listing(coin, listing.tokens(), Map.copyOf(feeds), List.copyOf(spenders));
    }

    private static Address address(String text, String setting) {
        try {
            return Address.parse(text.strip());
        } catch (InvalidInput invalid) {
            throw invalid.in(setting);
        }
    }
}

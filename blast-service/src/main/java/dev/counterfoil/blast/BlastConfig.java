package dev.counterfoil.blast;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The blast radius's settings. */
@ConfigMapping(prefix = "counterfoil.blast")
public interface BlastConfig {
    /** The most calls for logs that a sweep spends on one batch of wallets. */
    @WithDefault("200")
    int scanCalls();

    /** How many wallets all callers without a token may have measured in an hour, between them. */
    @WithDefault("600")
    int anonymousWalletsPerHour();

    /** By a label of the operator's choice. */
    Map<String, ChainSettings> chains();

    /** What is added to a chain's built-in listing. */
    interface ChainSettings {
        long id();

        /** The symbol of the chain's own coin. */
        Optional<String> coin();

        /** By the symbol of the coin or of a listed token. */
        Map<String, FeedSettings> feeds();

        /** Asked about for every wallet. */
        Optional<List<String>> spenders();
    }

    /** A price in dollars. */
    interface FeedSettings {
        String address();

        Optional<Duration> maxAge();
    }
}

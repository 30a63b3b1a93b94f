package dev.counterfoil.chain;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithParentName;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Profiles of other chains, and changes to the built-in ones. What is left out keeps its built-in value. */
@ConfigMapping(prefix = "counterfoil.chains")
public interface ChainsConfig {
    /** By a label of the operator's choice. An id cannot be the key: in a variable's name a number is a list index. */
    @WithParentName
    Map<String, Settings> chains();

    /** One chain. */
    interface Settings {
        long id();

        /** For a new chain it is the label, unless this is set. */
        Optional<String> name();

        Optional<Boolean> testnet();

        Optional<Integer> finalityDepth();

        Optional<Duration> blockTime();

        Optional<Boolean> minesOnDemand();

        /** The first block of the ERC-8004 registries. A new chain has none without it. */
        Optional<Long> registryBlock();

        Optional<String> identityRegistry();

        Optional<String> reputationRegistry();

        Optional<String> validationRegistry();

        /** By symbol. One replaces the built-in token of the same symbol. */
        Map<String, TokenSettings> tokens();
    }

    /** One token. Nothing that bears on money has a default. */
    interface TokenSettings {
        String address();

        int decimals();

        boolean dollar();

        FreezeStyle freeze();

        Optional<String> domainName();

        Optional<String> domainVersion();
    }
}

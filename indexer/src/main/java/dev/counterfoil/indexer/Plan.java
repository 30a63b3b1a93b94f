package dev.counterfoil.indexer;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.index.IndexConfig;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.store.Cursor;
import java.time.Duration;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What is to be indexed of one chain, and from where.
 *
 * @param registry null if the chain has none, or it is switched off
 * @param census whether every bound wallet is tracked
 * @param readTwice whether every block is read a second time
 */
public record Plan(
        ChainProfile profile,
        Rpc rpc,
        @Nullable Registry registry,
        Duration history,
        Duration maxHistory,
        Duration pollInterval,
        boolean census,
        boolean readTwice) {
    /** How often work that takes long is mentioned in the log. */
    public static final Duration REPORT_EVERY = Duration.ofSeconds(30);

    static Plan of(Chain chain, IndexConfig config) {
        if (config.historyDays() < 1) {
            throw new InvalidInput("it must be at least 1").in("counterfoil.index.history-days");
        }
        if (config.census() && !config.registry()) {
            throw new InvalidInput("a census needs the registry; drop --census or --no-registry")
                    .in("counterfoil.index.census");
        }
        ChainProfile.Registries registries = chain.profile().registries();
        return new Plan(
                chain.profile(),
                chain.rpc(),
                config.registry() && registries != null ? new Registry(registries) : null,
                Duration.ofDays(config.historyDays()),
                Duration.ofDays(Math.max(config.historyDays(), config.maxHistoryDays())),
                config.pollInterval(),
                config.census(),
                config.readTwice());
    }

    /** The newest block that is taken to be beyond a reorg. */
    public long finalBlock(Cursor cursor) {
        return cursor.block() - profile.finalityDepth();
    }

    /** What decides which rows a block gives. Rows read under other sources cannot be mixed with ours. */
    public String sources() {
        ChainProfile.Registries registries = profile.registries();
        return profile.tokens().stream()
                        .map(token -> token.address() + (token.dollar() ? "/" + token.decimals() : ""))
                        .sorted()
                        .collect(Collectors.joining(" "))
                + (registries == null
                        ? ""
                        : " registries %s %s %s"
                                .formatted(registries.identity(), registries.reputation(), registries.validation()));
    }
}

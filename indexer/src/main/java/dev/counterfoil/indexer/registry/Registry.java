package dev.counterfoil.indexer.registry;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.Columns;
import dev.counterfoil.indexer.node.Headers;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.store.Commit;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One chain's three ERC-8004 registries: which logs are theirs, and what those say. */
public record Registry(ChainProfile.Registries contracts) {
    private static final List<Bytes32> IDENTITY_EVENTS =
            List.of(TokenEvent.TRANSFER, RegistryLog.REGISTERED, RegistryLog.URI_UPDATED, RegistryLog.METADATA_SET);

    /** They have no logs before it. */
    public long firstBlock() {
        return contracts.firstBlock();
    }

    public LogFilter filter() {
        return LogFilter.of(List.of(contracts.identity(), contracts.reputation(), contracts.validation()))
                .topic(
                        0,
                        Stream.concat(
                                        IDENTITY_EVENTS.stream(),
                                        Stream.of(EventTable.values()).map(EventTable::topic))
                                .toList());
    }

    /** Whether it is one of the events that are stored, from the registry that it belongs to. */
    public boolean emitted(Log log) {
        return isOfIdentity(log) || tableOf(log) != null;
    }

    /** Reads the range, and proves the logs of blocks above {@code finalBlock} against their headers. */
    public RegistryLogs read(Range range, long finalBlock) {
        List<Log> logs = range.logs(filter());
        var headers = new Headers(range.rpc(), range.priority());
        headers.fetch(headers.unproven(logs, finalBlock));
        headers.vouchFor(logs);
        return decode(logs);
    }

    /** Decodes the registries' own among the logs, which may be in any order and repeated. It throws for no log. */
    public RegistryLogs decode(List<Log> logs) {
        Map<Long, Log> byPosition = new TreeMap<>();
        logs.stream().filter(this::emitted).forEach(log -> byPosition.put(log.position(), log));
        List<Log> own = List.copyOf(byPosition.values());
        List<RegistryLog> identity = new ArrayList<>();
        Map<EventTable, List<EventTable.Decoded>> others = new EnumMap<>(EventTable.class);
        List<Log> malformed = new ArrayList<>();
        for (Log log : own) {
            EventTable table = tableOf(log);
            if (table == null) {
                RegistryLog.of(log).ifPresentOrElse(identity::add, () -> malformed.add(log));
            } else {
                table.decode(log)
                        .ifPresentOrElse(
                                row -> others.computeIfAbsent(table, first -> new ArrayList<>())
                                        .add(row),
                                () -> malformed.add(log));
            }
        }
        return new RegistryLogs(own, identity, others, malformed);
    }

    private boolean isOfIdentity(Log log) {
        return log.address().equals(contracts.identity())
                && !log.topics().isEmpty()
                && IDENTITY_EVENTS.contains(log.topics().get(0));
    }

    private @Nullable EventTable tableOf(Log log) {
        for (EventTable table : EventTable.values()) {
            if (log.address().equals(table.emitter(contracts))
                    && !log.topics().isEmpty()
                    && log.topics().get(0).equals(table.topic())) {
                return table;
            }
        }
        return null;
    }

    /** Takes back everything above the block. */
    public static void rewind(Commit commit, long block) {
        List<BigInteger> touched = commit.list(
                commit.sql("select distinct token_id from chain.registry_event where chain_id = $1 and block > $2")
                        .with(block),
                row -> Columns.whole(row, "token_id"));
        for (String table : EventTable.allTables()) {
            commit.run(commit.sql("delete from chain." + table + " where chain_id = $1 and block > $2")
                    .with(block));
        }
        commit.run(commit.sql("delete from chain.registry_gap where chain_id = $1 and to_block > $2")
                .with(block));
        Derivation.redo(commit, touched);
    }
}

package dev.counterfoil.indexer.registry;

import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.node.Descent;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.indexer.store.Lease;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What a scan found of the registries, decoded and ready to be stored. */
public final class RegistryLogs implements Descent.Found {
    private static final String IDENTITY = """
            insert into chain.registry_event
                (chain_id, block, log_index, token_id, kind, tx_hash, actor, address, key, value, uri_hash, name)
            select $1, unnest($2::bigint[]), unnest($3::int[]), unnest($4::numeric[]), unnest($5::text[]),
                unnest($6::bytea[]), unnest($7::bytea[]), unnest($8::bytea[]), unnest($9::bytea[]), unnest($10::bytea[]),
                unnest($11::bytea[]), unnest($12::text[])
            """;

    private static final String MALFORMED = """
            insert into chain.malformed_log (chain_id, block, log_index, tx_hash, contract, topics, data)
            select $1, * from unnest($2::bigint[], $3::int[], $4::bytea[], $5::bytea[], $6::bytea[], $7::bytea[])
            on conflict do nothing""";

    private final List<Long> positions;
    private final List<RegistryLog> identity;
    private final Map<EventTable, List<EventTable.Decoded>> others;
    private final List<Log> malformed;

    RegistryLogs(
            List<Log> all,
            List<RegistryLog> identity,
            Map<EventTable, List<EventTable.Decoded>> others,
            List<Log> malformed) {
        this.positions = all.stream().map(Log::position).toList();
        this.identity = identity;
        this.others = others;
        this.malformed = malformed;
    }

    @Override
    public int served() {
        return positions.size();
    }

    /** Whether the index holds these very events in the range that they were read from, and no others. */
    public boolean areStored(Lease lease, Range range) {
        String stored = EventTable.allTables().stream()
                .map(table -> "select block * 1000000 + log_index from chain." + table
                        + " where chain_id = $1 and block between $2 and $3")
                .collect(Collectors.joining(" union all ", "", " limit $4"));
        return Set.copyOf(positions)
                .equals(Set.copyOf(lease.read(
                        lease.sql(stored).with(range.from(), range.to(), served() + 1), row -> row.getLong(0))));
    }

    /** Stores the events, derives their registrations again, and gives the number that were not there yet. */
    public int store(Commit commit) {
        int added = storeIdentity(commit) + storeMalformed(commit);
        for (var table : others.entrySet()) {
            added += table.getKey().store(commit, table.getValue());
        }
        if (others.containsKey(EventTable.FEEDBACK)) {
            commit.signal(Topics.FEEDBACK);
        }
        return added;
    }

    private int storeIdentity(Commit commit) {
        if (identity.isEmpty()) {
            return 0;
        }
        boolean others = commit.holdsAny(
                "registry_event",
                identity.get(0).event().block(),
                identity.get(identity.size() - 1).event().block());
        int added = commit.run(commit.sql(others ? IDENTITY + "on conflict do nothing" : IDENTITY)
                .column(identity, log -> log.event().block())
                .column(identity, log -> log.event().logIndex())
                .column(identity, log -> log.event().tokenId())
                .column(identity, log -> log.event().kind())
                .column(identity, log -> log.event().txHash())
                .column(identity, log -> log.event().actor())
                .column(identity, log -> log.event().address())
                .column(identity, RegistryLog::key)
                .column(identity, RegistryLog::value)
                .column(identity, RegistryLog::uriHash)
                .column(identity, RegistryLog::name));
        if (added > 0) {
            Derivation.after(commit, identity.stream().map(RegistryLog::event).toList());
        }
        return added;
    }

    private int storeMalformed(Commit commit) {
        if (malformed.isEmpty()) {
            return 0;
        }
        return commit.run(commit.sql(MALFORMED)
                .column(malformed, Log::block)
                .column(malformed, log -> (int) log.index())
                .column(malformed, Log::txHash)
                .column(malformed, Log::address)
                .column(malformed, log -> {
                    Buffer topics = Buffer.buffer();
                    log.topics().forEach(topic -> topics.appendBytes(topic.bytes()));
                    return topics;
                })
                .column(malformed, Log::bytes));
    }
}

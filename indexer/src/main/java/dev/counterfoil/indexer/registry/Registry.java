package dev.counterfoil.indexer.registry;

import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Columns;
import dev.counterfoil.indexer.store.Commit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** One chain's identity registry: which logs are its, and storing them. It has none before {@code firstBlock}. */
public record Registry(Address address, long firstBlock) {
    public LogFilter filter() {
        return LogFilter.of(List.of(address))
                .topic(
                        0,
                        List.of(
                                TokenEvent.TRANSFER,
                                RegistryLog.REGISTERED,
                                RegistryLog.URI_UPDATED,
                                RegistryLog.METADATA_SET));
    }

    public boolean emitted(Log log) {
        return log.address().equals(address);
    }

    /** Stores the registry's events among the logs, and derives their registrations again. */
    public void store(Commit commit, List<Log> logs) {
        List<RegistryLog> decoded = logs.stream()
                .filter(this::emitted)
                .map(RegistryLog::of)
                .flatMap(Optional::stream)
                .toList();
        if (decoded.isEmpty()) {
            return;
        }
        commit.run(commit.sql("""
                        insert into chain.registry_event
                            (chain_id, block, log_index, token_id, kind, tx_hash, actor, address, key, value)
                        select $1, * from unnest($2::bigint[], $3::int[], $4::numeric[], $5::text[],
                                                 $6::bytea[], $7::bytea[], $8::bytea[], $9::bytea[], $10::bytea[])
                        on conflict do nothing""")
                .column(decoded, log -> log.event().block())
                .column(decoded, log -> log.event().logIndex())
                .column(decoded, log -> log.event().tokenId())
                .column(decoded, log -> log.event().kind())
                .column(decoded, log -> log.event().txHash())
                .column(decoded, log -> log.event().actor())
                .column(decoded, log -> log.event().address())
                .column(decoded, RegistryLog::key)
                .column(decoded, RegistryLog::value));
        Derivation.redo(
                commit, decoded.stream().map(log -> log.event().tokenId()).collect(Collectors.toSet()));
    }

    /** Takes back everything above the block. */
    public static void rewind(Commit commit, long block) {
        Derivation.redo(commit, commit.list(commit.sql("""
                                        with gone as (
                                            delete from chain.registry_event where chain_id = $1 and block > $2
                                            returning token_id)
                                        select distinct token_id from gone""").with(block), row -> Columns.whole(row, "token_id")));
    }
}

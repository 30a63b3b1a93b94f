package dev.counterfoil.indexer.follow;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Token;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.platform.database.Sql;
import java.util.List;
import java.util.stream.Stream;

/** Issuers' freezes and releases, of any address. */
public final class Freezes {
    private final ChainProfile profile;

    public Freezes(ChainProfile profile) {
        this.profile = profile;
    }

    public LogFilter filter() {
        return LogFilter.of(profile.tokens().stream().map(Token::address).toList())
                .topic(
                        0,
                        Stream.concat(TokenEvent.FREEZES.stream(), TokenEvent.RELEASES.stream())
                                .toList());
    }

    boolean emitted(Log log) {
        return profile.token(log.address()).isPresent() && TokenEvent.of(log).orElse(null) instanceof TokenEvent.Freeze;
    }

    public void store(Commit commit, List<Log> logs) {
        List<Log> found = logs.stream().filter(this::emitted).toList();
        if (found.isEmpty()) {
            return;
        }
        Sql insert = commit.sql("""
                        insert into chain.freeze_event (chain_id, block, log_index, token, address, frozen)
                        select $1, * from unnest($2::bigint[], $3::int[], $4::bytea[], $5::bytea[], $6::boolean[])
                        on conflict do nothing returning address, block""")
                .column(found, Log::block)
                .column(found, log -> (int) log.index())
                .column(found, Log::address)
                .column(found, log -> freeze(log).account())
                .column(found, log -> freeze(log).frozen());
        commit.list(insert, row -> Sql.address(row, "address") + ":" + row.getLong("block"))
                .forEach(key -> commit.changed(Topics.FREEZE, key));
    }

    private static TokenEvent.Freeze freeze(Log log) {
        return (TokenEvent.Freeze) TokenEvent.of(log).orElseThrow();
    }
}

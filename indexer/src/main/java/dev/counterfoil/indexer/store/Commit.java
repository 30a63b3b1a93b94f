package dev.counterfoil.indexer.store;

import dev.counterfoil.index.Head;
import dev.counterfoil.index.Topics;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** One transaction on one chain, and the notifications that it sends if it commits. */
public final class Commit {
    private final long chainId;
    private final SqlClient transaction;
    private final Set<String> changes = new LinkedHashSet<>();
    private final Set<String> signals = new LinkedHashSet<>();

    Commit(long chainId, SqlClient transaction) {
        this.chainId = chainId;
        this.transaction = transaction;
    }

    /** Locks the cursor, refusing to go on if blocks were taken back since {@code read}. */
    public void continueFrom(Cursor read) {
        List<Cursor> now = list(sql("select * from chain.cursor where chain_id = $1 for no key update"), Cursor::of);
        if (now.isEmpty() || !now.get(0).continues(read)) {
            throw new Overtaken("the index was rewound or emptied");
        }
    }

    /** A statement whose $1 is the chain's id. */
    public Sql sql(String text) {
        return Sql.of(text).with(chainId);
    }

    public int run(Sql statement) {
        return Session.await(statement.run(transaction));
    }

    public <T> List<T> list(Sql query, Function<Row, T> reader) {
        return Session.await(query.list(transaction, reader));
    }

    /**
     * Whether a table has any row in these blocks. To look out for conflicts makes an insert cost half as much again, and
     * a first scan can meet none.
     */
    public boolean holdsAny(String table, long fromBlock, long toBlock) {
        String query = "select from chain." + table
                + " where chain_id = $1 and block between $2 and $3 order by block limit 1";
        return run(sql(query).with(fromBlock, toBlock)) > 0;
    }

    /** Takes {@code count} numbers of the chain's sequence, giving the first. */
    public long takeSeqs(int count) {
        Sql take = sql("update chain.cursor set seq = seq + $2 where chain_id = $1 returning seq");
        return list(take.with(count), row -> row.getLong(0)).get(0) - count + 1;
    }

    /** Notifies a topic whose key is {@code chainId:what}. */
    public void changed(String topic, Object what) {
        changes.add(topic + ":" + chainId + ":" + what);
    }

    /** Notifies a topic whose key is the chain's id. */
    public void signal(String topic) {
        // Histories act on a reorg when the head is announced, so it must come earlier. The rest come after the head.
        (topic.equals(Topics.REORG) ? changes : signals).add(topic + ":" + chainId);
    }

    void announce() {
        if (changes.isEmpty() && signals.isEmpty()) {
            return;
        }
        List<String> messages = new ArrayList<>(changes);
        messages.addAll(list(
                sql("select block, fresh_at from chain.cursor where chain_id = $1"),
                row -> Topics.INDEXED + ":" + new Head(row.getLong("block"), Sql.time(row, "fresh_at")).key(chainId)));
        messages.addAll(signals);
        run(Sql.of("select count(pg_notify('counterfoil', message)) from unnest($1::text[]) message")
                .with(messages));
    }
}

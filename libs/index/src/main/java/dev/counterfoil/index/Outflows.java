package dev.counterfoil.index;

import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The feed from which budgets are kept: every dollar transfer above zero out of a wallet that is or was enrolled, once
 * each, in the order committed. Backfill adds old blocks after new ones.
 */
@Singleton
public class Outflows {
    /** One statement, so one snapshot. */
    private static final String CHANGES = """
            select c.epoch, c.seq last_seq, c.final_time, t.*,
                   (select min(block) from chain.rewind where chain_id = $1 and seq > start.seq) rewound_to
            from chain.cursor c
            cross join lateral (select case when c.epoch = $2 then $3::bigint else 0 end seq) start
            left join lateral (
                select seq, tx_hash, block, log_index, time, wallet, counterparty, usd, nonce
                from chain.transfer where chain_id = $1 and seq > start.seq order by seq limit $4) t on true
            where c.chain_id = $1
            order by t.seq""";

    private final Pool pool;

    Outflows(Pool pool) {
        this.pool = pool;
    }

    /** Empty before the chain has a cursor. No position, or one of another epoch, starts from the beginning. */
    public Uni<Optional<Changes>> since(long chainId, @Nullable Position position, int limit) {
        return Sql.of(CHANGES)
                .with(chainId, position == null ? null : position.epoch(), position == null ? 0 : position.seq())
                .with(limit + 1L)
                .list(pool, row -> row)
                .map(rows -> rows.isEmpty() ? Optional.empty() : Optional.of(changes(rows, limit)));
    }

    private static Changes changes(List<Row> rows, int limit) {
        Row cursor = rows.get(0);
        boolean more = rows.size() > limit;
        long next = more ? rows.get(limit - 1).getLong("seq") : cursor.getLong("last_seq");
        return new Changes(
                new Position(cursor.getUUID("epoch"), next),
                more,
                cursor.getLong("rewound_to"),
                rows.stream()
                        .filter(row -> row.getLong("seq") != null)
                        .limit(limit)
                        .map(Outflows::outflow)
                        .toList(),
                Sql.time(cursor, "final_time"));
    }

    private static Outflow outflow(Row row) {
        return new Outflow(
                Sql.word(row, "tx_hash"),
                row.getLong("block"),
                row.getInteger("log_index"),
                Sql.time(row, "time"),
                Sql.address(row, "wallet"),
                Sql.address(row, "counterparty"),
                Sql.usd(row, "usd"),
                Sql.nullable(row, "nonce", Sql::word));
    }
}

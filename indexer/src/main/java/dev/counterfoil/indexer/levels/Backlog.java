package dev.counterfoil.indexer.levels;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.index.Columns;
import dev.counterfoil.indexer.store.Findings;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One chain's registrations whose level may have changed. Only the worker adds and removes them, never both at once, so
 * no change is lost between a look and its removal. Calls block.
 */
final class Backlog {
    /** Where each source of change stands, beside how far it was followed. No row while the registry is not served. */
    private static final String SOURCES = """
            select c.epoch, c.block, greatest(c.block_time, c.fresh_at) chain_time,
                   (select coalesce(max(serial), 0) from chain.registration where chain_id = $1) registration_serial,
                   (select coalesce(max(serial), 0) from finding.probe where serial is not null) probe_serial,
                   (select coalesce(max(seq), 0) from chain.rewind where chain_id = $1) rewind_seq,
                   (select min(block) from chain.rewind where chain_id = $1 and seq > was.rewind_seq) rewound_to,
                   (select min(review_at) <= greatest(c.block_time, c.fresh_at) from finding.level
                    where chain_id = $1 and review_at is not null) reviews,
                   was.epoch is distinct from c.epoch or was.queued_all_at < now() - interval '1 day' afresh,
                   was.block was_block, was.registration_serial was_registration_serial,
                   was.probe_serial was_probe_serial
            from chain.cursor c join chain.served_registry using (chain_id)
            left join finding.level_cursor was using (chain_id)
            where chain_id = $1""";

    private static final String FOLLOWED = """
            insert into finding.level_cursor as c (chain_id, epoch, rewind_seq, block, registration_serial, probe_serial)
            values ($1, $2, $3, $4, $5, $6)
            on conflict (chain_id) do update
            set epoch = $2, rewind_seq = $3, block = $4, registration_serial = $5, probe_serial = $6,
                queued_all_at = case when $7 then now() else c.queued_all_at end""";

    private static final String REGISTERED =
            "select token_id from chain.registration where chain_id = $1 and serial > $2 order by token_id";

    private static final String PROBED = """
            with changed as materialized (select hash, kind from finding.probe where serial > $2)
            select token_id from chain.registration where chain_id = $1 and uri_hash in (
                select hash from changed where kind = 'document'
                union all
                select d.hash from changed
                join finding.listing l on l.endpoint_hash = changed.hash and l.kind = changed.kind
                join finding.probe d using (content_hash))""";

    private static final String TRANSFERRED = """
            select token_id from chain.binding where chain_id = $1 and active_from is not null and wallet in (
                select wallet from chain.coverage where chain_id = $1 and scope = 'public'
                and wallet in (select wallet from chain.transfer where chain_id = $1 and block > $2 and block <= $3))""";

    private static final String COVERED = """
            with changed as materialized (
                select wallet, present.revision, present.complete
                from (select * from chain.coverage where chain_id = $1 and scope = 'public') present
                full join (select * from finding.level_coverage where chain_id = $1) was using (wallet)
                where (present.revision, present.complete) is distinct from (was.revision, was.complete)),
            dropped as (
                delete from finding.level_coverage
                where chain_id = $1 and wallet in (select wallet from changed where revision is null)),
            noted as (
                insert into finding.level_coverage select $1, * from changed where revision is not null
                on conflict (chain_id, wallet) do update set revision = excluded.revision, complete = excluded.complete)
            insert into finding.level_queue (chain_id, token_id)
            select distinct $1, token_id from chain.binding
            where chain_id = $1 and active_from is not null and wallet in (select wallet from changed)
            order by token_id on conflict do nothing""";

    private final Pool pool;
    private final long chainId;

    Backlog(Pool pool, long chainId) {
        this.pool = pool;
        this.chainId = chainId;
    }

    /** Queues what has changed since the last call, or everything. False if there are no registrations to judge. */
    boolean follow(boolean everything) {
        Optional<Row> sources = await(sql(SOURCES).first(pool, Function.identity()));
        sources.ifPresent(now -> {
            boolean all = everything || now.getBoolean("afresh");
            List<Sql> steps = new ArrayList<>(all ? List.of(queueing(REGISTERED).with(0L)) : changes(now));
            if (!steps.isEmpty()) {
                steps.add(sql(FOLLOWED)
                        .with(now.getUUID("epoch"), now.getLong("rewind_seq"), now.getLong("block"))
                        .with(now.getLong("registration_serial"), now.getLong("probe_serial"), all));
                commit(steps);
            }
        });
        return sources.isPresent();
    }

    private List<Sql> changes(Row now) {
        List<Sql> steps = new ArrayList<>();
        long block = now.getLong("was_block");
        Long rewoundTo = now.getLong("rewound_to");
        if (rewoundTo != null) {
            steps.add(queueing("select token_id from finding.level where chain_id = $1 and block > $2")
                    .with(rewoundTo));
            block = Math.min(block, rewoundTo);
        }
        if (now.getLong("block") > block) {
            steps.add(queueing(TRANSFERRED).with(block, now.getLong("block")));
        }
        if (now.getLong("registration_serial") > now.getLong("was_registration_serial")) {
            steps.add(queueing(REGISTERED).with(now.getLong("was_registration_serial")));
        }
        if (now.getLong("probe_serial") > now.getLong("was_probe_serial")) {
            steps.add(queueing(PROBED).with(now.getLong("was_probe_serial")));
        }
        if (Boolean.TRUE.equals(now.getBoolean("reviews"))) {
            // Judging sets the next review. Clearing this one keeps it from being queued at every step until then.
            steps.add(sql("""
                            with due as (
                                update finding.level set review_at = null where chain_id = $1 and review_at <= $2
                                returning chain_id, token_id)
                            insert into finding.level_queue (chain_id, token_id) table due on conflict do nothing""").with(Sql.time(now, "chain_time")));
        }
        return steps;
    }

    /** Queues the registrations of wallets whose public coverage has changed, and gives their number. It reads them all. */
    int followCoverage() {
        return commit(List.of(sql(COVERED)));
    }

    /** Those that have waited longest. */
    List<BigInteger> next(int limit) {
        return await(sql("select token_id from finding.level_queue where chain_id = $1 order by place limit $2")
                .with(limit)
                .list(pool, row -> Columns.whole(row, "token_id")));
    }

    void remove(List<BigInteger> tokenIds) {
        commit(List.of(sql("delete from finding.level_queue where chain_id = $1 and token_id = any($2)")
                .with(tokenIds)));
    }

    void putLast(List<BigInteger> tokenIds) {
        commit(List.of(sql("update finding.level_queue set place = default where chain_id = $1 and token_id = any($2)")
                .with(tokenIds)));
    }

    private Sql queueing(String tokens) {
        return sql(
                "insert into finding.level_queue (chain_id, token_id) select $1, token_id from (%s) t on conflict do nothing"
                        .formatted(tokens));
    }

    private int commit(List<Sql> statements) {
        return Findings.locked(pool, "counterfoil.finding.level_queue." + chainId, transaction -> statements.stream()
                .mapToInt(statement -> await(statement.run(transaction)))
                .sum());
    }

    private Sql sql(String text) {
        return Sql.of(text).with(chainId);
    }
}

package dev.counterfoil.watch.scoring;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.level.Ladder;
import dev.counterfoil.index.Trails;
import dev.counterfoil.index.Trails.Tip;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.watch.standing.Standings;
import io.vertx.mutiny.sqlclient.Pool;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How far one chain has been followed, and for which agents that holds. Calls block. */
record Cursors(Pool pool, long chainId) {
    private static final String CHANGE = "update watch.agent set serial = default, %s where chain_id = $1 and %s";
    private static final String NOT_SCORED = "scored = false, behind_since = null";

    record Cursor(
            UUID epoch,
            long rewindSeq,
            long block,
            Instant freshAt,
            Instant sweptAt,
            @Nullable String sweptTo) {}

    /** Takes account of a rebuild or of reorgs. Null while a rebuilt index is behind the one that it replaced. */
    @Nullable
    Cursor alignedWith(Tip tip, Trails index) {
        Cursor cursor = read();
        if (cursor == null || !cursor.epoch().equals(tip.epoch())) {
            // The payments of the blocks that it lacks would look as if a reorg had taken them.
            if (cursor != null && tip.block() < cursor.block() && tip.freshAt().isBefore(cursor.freshAt())) {
                return null;
            }
            startAgain(tip);
        } else if (cursor.rewindSeq() != tip.rewindSeq()) {
            await(index.rewoundTo(cursor.rewindSeq())).ifPresent(block -> rewind(block, tip));
        } else {
            return cursor;
        }
        return read();
    }

    private void startAgain(Tip tip) {
        change(
                sql(CHANGE.formatted(NOT_SCORED + ", position = -1", "(scored or position >= 0)")),
                sql("""
                        insert into watch.cursor (chain_id, epoch, rewind_seq, block, fresh_at) values ($1, $2, $3, $4, $5)
                        on conflict (chain_id) do update
                        set epoch = $2, rewind_seq = $3, block = $4, fresh_at = $5, swept_at = default, swept_to = null""").with(tip.epoch(), tip.rewindSeq(), tip.block(), tip.freshAt()));
    }

    /** Habits cannot unlearn an event, so whoever had one in a lost block is read again from the start. */
    private void rewind(long survivor, Tip tip) {
        change(
                sql(CHANGE.formatted("position = -1, behind_since = coalesce(behind_since, now())", "position >= $2"))
                        .with(Counterparty.position(survivor + 1, 0)),
                sql("update watch.cursor set rewind_seq = $2, block = least(block, $3) where chain_id = $1")
                        .with(tip.rewindSeq(), survivor));
    }

    void followedTo(long block, Instant freshAt) {
        await(sql("""
                update watch.cursor set block = $2, fresh_at = $3
                where chain_id = $1 and (block, fresh_at) is distinct from ($2, $3)""").with(block, freshAt).run(pool));
    }

    void sweptTo(Instant began, @Nullable String key) {
        await(sql("update watch.cursor set swept_at = $2, swept_to = $3 where chain_id = $1")
                .with(began, key)
                .run(pool));
    }

    /** Those whose Pass may be resting on their scores come first. */
    List<String> behind(int limit) {
        return await(sql("""
                select subject from watch.agent where chain_id = $1 and behind_since is not null
                order by scored desc, behind_since, subject limit $2""").with(limit).list(pool, row -> row.getString(0)));
    }

    /** Reading a history again does not make an agent unscored, unless it keeps new payments waiting too long. */
    void stopVouchingForLaggards() {
        change(sql(CHANGE.formatted("scored = false", "scored and behind_since < now() - interval '30 seconds'")));
    }

    void drop(List<String> keys) {
        change(sql(CHANGE.formatted(NOT_SCORED, "subject = any($2) and (scored or behind_since is not null)"))
                .with(keys));
    }

    void dropUnranked() {
        change(sql(CHANGE.formatted(NOT_SCORED, """
                operator_id is null and scored and not exists (
                    select from finding.level where chain_id = $1 and level >= $2
                       and token_id = case when operator_id is null then reference::numeric end)""")).with(Ladder.RANKED));
    }

    private @Nullable Cursor read() {
        return await(sql("select * from watch.cursor where chain_id = $1")
                        .first(
                                pool,
                                row -> new Cursor(
                                        row.getUUID("epoch"),
                                        row.getLong("rewind_seq"),
                                        row.getLong("block"),
                                        Sql.time(row, "fresh_at"),
                                        Sql.time(row, "swept_at"),
                                        row.getString("swept_to"))))
                .orElse(null);
    }

    private void change(Sql... writes) {
        await(Sql.transaction(pool, transaction -> Standings.change(transaction, chainId, List.of(writes))));
    }

    private Sql sql(String text) {
        return Sql.of(text).with(chainId);
    }
}

package dev.counterfoil.pass.issue;

import static dev.counterfoil.core.pass.PassDefinition.INDEX_STALE_AFTER;
import static dev.counterfoil.core.pass.PassDefinition.LEVEL_STALE_AFTER;
import static dev.counterfoil.core.pass.PassDefinition.UNREAD_FOR;
import static dev.counterfoil.core.pass.PassDefinition.WATCH_STALE_AFTER;

import dev.counterfoil.core.pass.Checks;
import dev.counterfoil.index.Roster;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import java.time.Instant;
import java.util.List;

/**
 * How fresh the sources are that all agents of a chain share. A time is the epoch if that source has never run.
 *
 * @param epoch of the index, which changes when it is rebuilt
 * @param approvalsAt when the blast radius last looked for new approvals, which it did through {@code approvalsBlock}
 */
record Sources(
        String epoch,
        long block,
        Instant indexedAt,
        Instant levelsAt,
        Instant watchedAt,
        long watchedBlock,
        Instant approvalsAt,
        long approvalsBlock,
        long withdrawnKeys) {
    private static final String READ = """
            select coalesce(head.epoch::text, '') epoch, coalesce(head.block, 0) block,
                   coalesce(head.fresh_at, 'epoch') indexed_at,
                   coalesce((select max(succeeded_at) from worker.run where name = 'index.levels'), 'epoch') levels_at,
                   coalesce(w.fresh_at, 'epoch') watched_at, coalesce(w.block, head.block, 0) watched_block,
                   coalesce(b.followed_at, 'epoch') approvals_at, coalesce(b.block, head.block, 0) approvals_block,
                   (select count(withdrawn_at) from pass.key) withdrawn_keys
            from (select) one left join (%s) head on true
            left join watch.cursor w on w.chain_id = $1 left join blast.cursor b on b.chain_id = $1""".formatted(Roster.HEAD);

    static Uni<Sources> read(Pool pool, long chainId) {
        return Sql.of(READ)
                .with(chainId)
                .one(
                        pool,
                        row -> new Sources(
                                row.getString("epoch"),
                                row.getLong("block"),
                                Sql.time(row, "indexed_at"),
                                Sql.time(row, "levels_at"),
                                Sql.time(row, "watched_at"),
                                row.getLong("watched_block"),
                                Sql.time(row, "approvals_at"),
                                row.getLong("approvals_block"),
                                row.getLong("withdrawn_keys")));
    }

    boolean approvalsAreFollowed(Instant now) {
        return !Checks.isStale(approvalsAt, INDEX_STALE_AFTER, now);
    }

    /**
     * The block after which approvals wait for a blast radius that has stalled. While it keeps up there is none, so that
     * an event which reached the index late revokes nothing in the moment before it is read.
     */
    long approvalsWaitAfter(Instant now) {
        return Checks.isStale(approvalsAt, UNREAD_FOR, now) ? approvalsBlock : Long.MAX_VALUE;
    }

    /** The same for payments and the Watch, whose time is that of the index which it last caught up with. */
    long paymentsWaitAfter() {
        return Checks.isStale(watchedAt, UNREAD_FOR, indexedAt) ? watchedBlock : Long.MAX_VALUE;
    }

    /** Changes only when every agent's checks have to be taken again. */
    String stamp(Instant now) {
        return List.of(
                        epoch,
                        withdrawnKeys,
                        Checks.isStale(indexedAt, INDEX_STALE_AFTER, now),
                        Checks.isStale(levelsAt, LEVEL_STALE_AFTER, now),
                        Checks.isStale(watchedAt, WATCH_STALE_AFTER, now),
                        approvalsAreFollowed(now))
                .toString();
    }
}

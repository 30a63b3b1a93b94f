package dev.counterfoil.pass.issue;

import static dev.counterfoil.core.pass.PassDefinition.INDEX_STALE_AFTER;
import static dev.counterfoil.core.pass.PassDefinition.LEVEL_STALE_AFTER;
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
 * @param approvalsAt when the blast radius last looked for new approvals
 */
record Sources(
        String epoch,
        long block,
        Instant indexedAt,
        Instant levelsAt,
        Instant watchedAt,
        Instant approvalsAt,
        long withdrawnKeys) {
    private static final String READ = """
            select coalesce(head.epoch::text, '') epoch, coalesce(head.block, 0) block,
                   coalesce(head.fresh_at, 'epoch') indexed_at,
                   coalesce((select max(succeeded_at) from worker.run where name = 'index.levels'), 'epoch') levels_at,
                   coalesce((select fresh_at from watch.cursor where chain_id = $1), 'epoch') watched_at,
                   coalesce((select followed_at from blast.cursor where chain_id = $1), 'epoch') approvals_at,
                   (select count(withdrawn_at) from pass.key) withdrawn_keys
            from (select) one left join (%s) head on true""".formatted(Roster.HEAD);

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
                                Sql.time(row, "approvals_at"),
                                row.getLong("withdrawn_keys")));
    }

    boolean approvalsAreFollowed(Instant now) {
        return !Checks.isStale(approvalsAt, INDEX_STALE_AFTER, now);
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

package dev.counterfoil.indexer.follow;

import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.Columns;
import dev.counterfoil.index.Scope;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.indexer.store.Overtaken;
import dev.counterfoil.indexer.wallets.Revisions;
import dev.counterfoil.platform.database.Sql;
import java.time.Instant;
import java.util.List;
import org.jboss.logging.Logger;

/** Tells a fork from a node that is only behind, and takes back what a fork has undone. */
final class Reorgs {
    private static final Logger LOG = Logger.getLogger(Reorgs.class);

    private final Plan plan;
    private final Lease lease;

    private record Stood(long block, Bytes32 hash, Instant time) {}

    Reorgs(Plan plan, Lease lease) {
        this.plan = plan;
        this.lease = lease;
    }

    /** Whether a head that is not past the cursor lies on another chain than ours. It takes proof to say so. */
    boolean contradicts(BlockHeader head, Cursor cursor) {
        if (head.time().isAfter(cursor.time())) {
            return true;
        }
        List<Stood> nearest = headers(head.number(), 1);
        return !nearest.isEmpty() && !survives(nearest.get(0), head);
    }

    /** Goes back to the newest stored header that the node still has, or begins again if it has none of them. */
    void recover(BlockHeader head, Cursor cursor) {
        List<Stood> stood = headers(head.number(), Integer.MAX_VALUE);
        int gone = -1;
        int alive = stood.size();
        while (alive - gone > 1) {
            // Most reorgs are shallow, so the search doubles from the newest header before it halves.
            int probe = Math.min(Math.max(0, 2 * gone + 1), (gone + alive) / 2);
            if (survives(stood.get(probe), head)) {
                alive = probe;
            } else {
                gone = probe;
            }
        }
        if (alive == stood.size()) {
            LOG.warnf(
                    "%s: the node has none of the blocks that were indexed; indexing again",
                    plan.profile().name());
            lease.commit(commit -> commit.run(commit.sql("delete from chain.cursor where chain_id = $1")));
            return;
        }
        Stood ancestor = stood.get(alive);
        if (ancestor.block() == cursor.block()) {
            throw new Overtaken("the node gave two versions of block " + cursor.block());
        }
        lease.commit(commit -> rewind(commit, cursor, ancestor));
        LOG.infof("%s: reorg; went back from block %d to %d", plan.profile().name(), cursor.block(), ancestor.block());
    }

    private static void rewind(Commit commit, Cursor cursor, Stood to) {
        commit.continueFrom(cursor);
        for (String table : List.of("transfer", "approval", "freeze_event", "header")) {
            commit.run(commit.sql("delete from chain." + table + " where chain_id = $1 and block > $2")
                    .with(to.block()));
        }
        Registry.rewind(commit, to.block());
        commit.run(commit.sql("""
                        update chain.cursor
                        set registry_kept_to = $2, registry_kept_from = least(registry_kept_from, $2::bigint + 1)
                        where chain_id = $1 and registry_kept_to > $2""").with(to.block()));
        commit.run(commit.sql("""
                        update chain.cursor set rewinds = rewinds + 1, block = $2, block_hash = $3, block_time = $4,
                            fresh_at = $4, final_time = least(final_time, $4),
                            registry_from = least(registry_from, $2::bigint + 1),
                            registry_confirmed_from = least(registry_confirmed_from, $2::bigint + 1),
                            began = least(began, $2), confirmed_to = least(confirmed_to, $2),
                            audited_to = least(audited_to, $2)
                        where chain_id = $1""").with(to.block(), to.hash(), to.time()));
        commit.run(commit.sql("update chain.scan set confirmed_from = $2 where chain_id = $1 and confirmed_from > $2")
                .with(to.block() + 1));
        commit.list(commit.sql("""
                        update chain.scan set from_block = $2, covered_since = $3
                        where chain_id = $1 and from_block > $2 returning scope""").with(to.block() + 1, to.time()), row -> Columns.constant(row, "scope", Scope.class))
                .forEach(scope -> Revisions.announce(commit, scope));
        commit.run(commit.sql("insert into chain.rewind (chain_id, seq, block) values ($1, $2, $3)")
                .with(commit.takeSeqs(1), to.block()));
        Cursors.announceAllNew(commit);
        commit.signal(Topics.HEAD);
    }

    private boolean survives(Stood stood, BlockHeader head) {
        BlockHeader now = stood.block() == head.number()
                ? head
                : plan.rpc().header(stood.block(), Priority.HEAD).await().indefinitely();
        return now.hash().equals(stood.hash());
    }

    /** Newest first. */
    private List<Stood> headers(long upTo, int limit) {
        return lease.read(
                lease.sql("select * from chain.header where chain_id = $1 and block <= $2 order by block desc limit $3")
                        .with(upTo, limit),
                row -> new Stood(row.getLong("block"), Sql.word(row, "hash"), Sql.time(row, "time")));
    }
}

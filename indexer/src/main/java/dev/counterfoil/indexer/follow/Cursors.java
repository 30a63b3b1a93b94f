package dev.counterfoil.indexer.follow;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.rpc.BlockHeader;
import dev.counterfoil.index.Columns;
import dev.counterfoil.index.Scope;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.indexer.wallets.Revisions;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The writes to a chain's cursor and to the headers at which it stood. */
final class Cursors {
    /** Of headers too old for an ordinary reorg, one is kept in this many blocks. */
    private static final int SPARSE = 4096;

    private static final int DENSE_BEYOND_FINALITY = 128;

    private final Plan plan;

    /** The node's head, and a time before it was asked for. */
    record Sighting(BlockHeader head, Instant at) {}

    Cursors(Plan plan) {
        this.plan = plan;
    }

    /** Starts at the head. Everything up to and including it is backfill's. */
    void begin(Commit commit, Sighting sighting, BlockHeader lastFinal) {
        BlockHeader head = sighting.head();
        commit.run(commit.sql("""
                        insert into chain.cursor (chain_id, block, block_hash, block_time, head, fresh_at, final_time,
                                                  began, confirmed_to, registry_from, registry_confirmed_from,
                                                  registry_start, history_days, sources, census, name)
                        values ($1, $2, $3, $4, $2, $4, 'epoch', $2, $2, $2::bigint + 1, $2::bigint + 1, $5, $6, $7, $8, $9)""")
                .with(head.number(), head.hash(), head.time())
                .with(
                        registryStart(),
                        plan.history().toDays(),
                        plan.sources(),
                        plan.census(),
                        plan.profile().name()));
        remember(commit, List.of(lastFinal, head));
        moveTo(commit, head, sighting);
        announceAllNew(commit);
    }

    /** Brings an index that was written under other settings into line with ours. */
    void adopt(Commit commit) {
        if (commit.run(commit.sql("delete from chain.cursor where chain_id = $1 and sources <> $2")
                        .with(plan.sources()))
                > 0) {
            return;
        }
        if (plan.registry() == null) {
            commit.run(commit.sql("""
                    update chain.cursor set registry_kept_from = registry_from, registry_kept_to = block
                    where chain_id = $1 and registry_start is not null and registry_kept_to is null"""));
        }
        commit.run(commit.sql("""
                        update chain.cursor set history_days = $2, registry_start = $3, census = $4, name = $5,
                            registry_from = case when registry_start is null then block + 1 else registry_from end,
                            registry_confirmed_from =
                                case when registry_start is null then block + 1 else registry_confirmed_from end,
                            audited_to = case when registry_start is distinct from $3 then -1 else audited_to end
                        where chain_id = $1""")
                .with(
                        plan.history().toDays(),
                        registryStart(),
                        plan.census(),
                        plan.profile().name()));
        commit.changed(Topics.REGISTRY, Topics.ANY);
        judgeCoverage(commit);
    }

    /** Sets each scan's completeness by how far back it reaches now. */
    private static void judgeCoverage(Commit commit) {
        commit.list(commit.sql("""
                        update chain.scan s set complete = not complete from chain.cursor c
                        where c.chain_id = $1 and s.chain_id = $1
                          and complete <> (covered_since <= block_time - history_days * interval '24 hours')
                        returning scope"""), row -> Columns.constant(row, "scope", Scope.class))
                .forEach(scope -> Revisions.announce(commit, scope));
    }

    static void announceAllNew(Commit commit) {
        commit.signal(Topics.REORG);
        commit.changed(Topics.REGISTRY, Topics.ANY);
        commit.signal(Topics.OUTFLOWS);
    }

    void remember(Commit commit, List<BlockHeader> headers) {
        commit.run(commit.sql("""
                        insert into chain.header (chain_id, block, hash, time)
                        select $1, * from unnest($2::bigint[], $3::bytea[], $4::timestamptz[]) on conflict do nothing""")
                .column(headers, BlockHeader::number)
                .column(headers, BlockHeader::hash)
                .column(headers, BlockHeader::time));
    }

    /** Thins the headers that grew old as the cursor went from one block to the other. */
    void thin(Commit commit, long from, long to) {
        long kept = (long) plan.profile().finalityDepth() + DENSE_BEYOND_FINALITY;
        commit.run(commit.sql("""
                        delete from chain.header h
                        where chain_id = $1 and block >= $2 and block < $3 and exists (
                            select from chain.header
                            where chain_id = $1 and block >= h.block - h.block % $4 and block < h.block)""").with(from - kept, to - kept, SPARSE));
    }

    /**
     * A chain that mines on demand may never add the blocks that would make its newest final. Having seen its head
     * unchanged for as long as those blocks would have taken stands in for them.
     */
    void moveTo(Commit commit, BlockHeader tip, Sighting sighting) {
        ChainProfile profile = plan.profile();
        boolean byClock = profile.minesOnDemand() && tip.equals(sighting.head());
        Instant settled = sighting.at().minus(profile.blockTime().multipliedBy(profile.finalityDepth()));
        commit.run(commit.sql("""
                        update chain.cursor set block = $2, block_hash = $3, block_time = $4, head = $5, fresh_at = $6,
                            final_time = greatest(final_time, $7, (
                                select time from chain.header where chain_id = $1 and block <= $8 order by block desc limit 1))
                        where chain_id = $1""")
                .with(tip.number(), tip.hash(), tip.time(), sighting.head().number())
                .with(byClock ? sighting.at() : tip.time(), byClock ? settled : null)
                .with(tip.number() - profile.finalityDepth()));
        commit.signal(Topics.HEAD);
    }

    private @Nullable Long registryStart() {
        Registry registry = plan.registry();
        return registry == null ? null : registry.firstBlock();
    }
}

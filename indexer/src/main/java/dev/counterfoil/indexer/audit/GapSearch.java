package dev.counterfoil.indexer.audit;

import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.Term;
import dev.counterfoil.indexer.backfill.Chore;
import dev.counterfoil.indexer.node.Reader;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.platform.database.Sql;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Searches the registries for gaps, oldest block first once all are in, and then behind the head. It asks no node. */
public final class GapSearch implements Chore {
    /** The block in which one step's share of events ends. */
    private static final String STEP_END = """
            select least($3::bigint,
                (select block from chain.registry_event where chain_id = $1 and block > $2 order by block offset 20000 limit 1),
                (select block from chain.feedback where chain_id = $1 and block > $2 order by block offset 10000 limit 1))""";

    private final Term term;
    private @Nullable Count judged;

    private record Count(UUID id, long block) {}

    public GapSearch(Term term) {
        this.term = term;
    }

    @Override
    public Result step(Cursor cursor, Reader reader, BooleanSupplier goOn) {
        Registry registry = term.plan().registry();
        if (registry == null || !cursor.hasWholeRegistry()) {
            return Result.NOTHING_TO_DO;
        }
        Lease lease = term.lease();
        if (cursor.auditedTo() < cursor.block()) {
            long to = lease.read(lease.sql(STEP_END).with(cursor.auditedTo(), cursor.block()), row -> row.getLong(0))
                    .get(0);
            search(cursor, registry, to);
            if (to < cursor.block()) {
                return Result.PROGRESS;
            }
        }
        judgeNewCount(cursor, registry);
        // Every block brings a little of this work. To call it a step would keep the rest from ever having theirs.
        return Result.NOTHING_TO_DO;
    }

    private void search(Cursor cursor, Registry registry, long to) {
        term.lease().commit(commit -> {
            commit.continueFrom(cursor);
            Gaps.judge(commit, registry, cursor.auditedTo() + 1, to);
            Sql advance = commit.sql("""
                            update chain.cursor set audited_to = $2 where chain_id = $1
                            returning $3::bigint < began and began <= audited_to""").with(to, cursor.auditedTo());
            if (commit.list(advance, row -> row.getBoolean(0)).get(0)) {
                commit.changed(Topics.REGISTRY, Topics.ANY);
            }
        });
    }

    private void judgeNewCount(Cursor cursor, Registry registry) {
        Lease lease = term.lease();
        for (Count count :
                lease.read(lease.sql(Gaps.LAST_COUNT), row -> new Count(row.getUUID("id"), row.getLong("block")))) {
            if (!count.equals(judged) && count.block() <= cursor.block()) {
                lease.commit(commit -> {
                    commit.continueFrom(cursor);
                    Gaps.judge(commit, registry, count.block(), count.block());
                });
                judged = count;
            }
        }
    }
}

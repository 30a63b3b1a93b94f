package dev.counterfoil.indexer.audit;

import dev.counterfoil.indexer.Term;
import dev.counterfoil.indexer.backfill.Chore;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.node.Reader;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.registry.RegistryLogs;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.platform.database.Sql;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the blocks of a gap again, from its evidence downwards, until it closes. A gap that stays open is tried on the
 * next node, ever less often, and at once after a population check.
 */
public final class GapRefill implements Chore {
    private static final String DUE = """
            select from_block, to_block, tries, (select min(from_block) from chain.registry_gap where chain_id = $1) lowest
            from chain.registry_gap
            where chain_id = $1 and (
                tried_at + least($2 * interval '1 millisecond' * 2 ^ least(tries, 20), interval '1 hour') < now()
                or tried_at < (select max(measured_at) from finding.population_check where chain_id = $1))
            order by tries, to_block desc limit 1""";

    private final Term term;
    private @Nullable Attempt attempt;

    /** A gap whose blocks from {@code reached} up have been read again. No gap begins below {@code lowest}. */
    private record Attempt(Cursor asOf, long from, long to, long lowest, long reached, boolean first) {}

    private record Read(Range range, RegistryLogs logs) {}

    public GapRefill(Term term) {
        this.term = term;
    }

    @Override
    public Result step(Cursor cursor, Reader reader, BooleanSupplier goOn) {
        Registry registry = term.plan().registry();
        Attempt now = attempt != null && cursor.continues(attempt.asOf()) ? attempt : due(cursor);
        if (registry == null || now == null) {
            return Result.NOTHING_TO_DO;
        }
        if (attempt == null && now.first()) {
            reader.avoidUsual();
        }
        // A whole stride is read, whatever this gap needs, since a node that loses logs leaves gaps close together.
        Read read = reader.stride(registry)
                .take(
                        now.reached() - now.lowest(),
                        width -> {
                            Range range = reader.range(now.reached() - width, now.reached() - 1);
                            return new Read(
                                    range, registry.read(range, term.plan().finalBlock(cursor)));
                        },
                        found -> found.logs().served());
        var open = new AtomicBoolean();
        term.lease().commit(commit -> open.set(store(commit, registry, cursor, now, read)));
        long reached = read.range().from();
        attempt = open.get() && reached > now.from()
                ? new Attempt(cursor, now.from(), now.to(), now.lowest(), reached, false)
                : null;
        if (open.get() && attempt == null) {
            reader.turn();
        }
        return Result.PROGRESS;
    }

    private @Nullable Attempt due(Cursor cursor) {
        Lease lease = term.lease();
        return lease
                .read(lease.sql(DUE).with(term.plan().pollInterval().toMillis()), row -> {
                    long to = row.getLong("to_block");
                    return new Attempt(
                            cursor,
                            row.getLong("from_block"),
                            to,
                            row.getLong("lowest"),
                            to + 1,
                            row.getInteger("tries") == 0);
                })
                .stream()
                .findFirst()
                .orElse(null);
    }

    /** Gives whether the gap is still open. */
    private boolean store(Commit commit, Registry registry, Cursor cursor, Attempt now, Read read) {
        commit.continueFrom(cursor);
        Gaps.recover(commit, term.plan(), read.range(), read.logs());
        Gaps.judge(commit, registry, now.to(), now.to());
        // Every gap that this attempt has now read through counts as tried.
        commit.run(commit.sql("""
                        update chain.registry_gap set tries = tries + 1, tried_at = now()
                        where chain_id = $1 and from_block between $2 and $3 and to_block <= $4""").with(read.range().from(), read.range().to(), now.to()));
        Sql open = commit.sql("select from chain.registry_gap where chain_id = $1 and to_block = $2");
        return commit.run(open.with(now.to())) > 0;
    }
}

package dev.counterfoil.indexer.audit;

import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.Term;
import dev.counterfoil.indexer.backfill.Chore;
import dev.counterfoil.indexer.backfill.Scan;
import dev.counterfoil.indexer.follow.Freezes;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.node.Reader;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.indexer.wallets.Method;
import dev.counterfoil.indexer.wallets.Party;
import dev.counterfoil.platform.database.Sql;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Reads the followed blocks a second time once they are final, many to a call. */
public final class NewBlocksAgain implements Chore {
    private static final int POLLS_BETWEEN_READINGS = 30;

    private final Term term;
    private Instant due = Instant.MIN;

    public NewBlocksAgain(Term term) {
        this.term = term;
    }

    @Override
    public Result step(Cursor cursor, Reader reader, BooleanSupplier goOn) {
        Plan plan = term.plan();
        long from = cursor.confirmedTo() + 1;
        // A chain that mines on demand may never add the blocks that would make its newest final.
        long last = plan.profile().minesOnDemand() ? cursor.block() : plan.finalBlock(cursor);
        if (from > last || Instant.now().isBefore(due) || !term.watchlist().isOf(cursor)) {
            return Result.NOTHING_TO_DO;
        }
        Party party = covered(from);
        Method method = term.wallets().method(party, reader.rpc(), last);
        Rereading read = reader.stride(method)
                .take(
                        last - from + 1,
                        width -> read(cursor, reader.range(from, from + width - 1), party, method),
                        Rereading::served);
        long to = read.range().to();
        Result result = read.settle(
                term,
                cursor,
                commit -> commit.run(commit.sql("update chain.cursor set confirmed_to = $2 where chain_id = $1")
                        .with(to)));
        if (result == Result.PROGRESS && to == last) {
            due = Instant.now().plus(plan.pollInterval().multipliedBy(POLLS_BETWEEN_READINGS));
        }
        return result;
    }

    /** Every wallet, in the blocks from {@code from} on that its coverage takes in. */
    private Party covered(long from) {
        Lease lease = term.lease();
        long newest = lease.read(Sql.of("select coalesce(max(id), 0) from chain.scan"), row -> row.getLong(0))
                .get(0);
        List<Scan> later = lease.read(
                lease.sql("select * from chain.scan where chain_id = $1 and from_block > $2")
                        .with(from),
                Scan::of);
        return term.watchlist()
                .everyoneUpTo(
                        newest,
                        later.stream()
                                .collect(Collectors.toMap(
                                        Scan::id, scan -> new Party.Blocks(scan.fromBlock(), Long.MAX_VALUE))));
    }

    private Rereading read(Cursor cursor, Range range, Party party, Method method) {
        Plan plan = term.plan();
        Registry registry = plan.registry();
        long finalBlock = plan.finalBlock(cursor);
        // Blocks that were followed with the registries switched off are their backfill's, and its second reading's.
        boolean withRegistry = range.to() >= cursor.registryFrom();
        return new Rereading(
                range,
                registry != null && withRegistry ? registry.read(range, finalBlock) : null,
                term.wallets().read(range, party, method, finalBlock),
                range.logs(new Freezes(plan.profile()).filter()));
    }
}

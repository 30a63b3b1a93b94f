package dev.counterfoil.indexer.audit;

import dev.counterfoil.indexer.Term;
import dev.counterfoil.indexer.backfill.Chore;
import dev.counterfoil.indexer.backfill.Company;
import dev.counterfoil.indexer.backfill.Scan;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.node.Reader;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import dev.counterfoil.indexer.wallets.Party;
import dev.counterfoil.indexer.wallets.WalletLogs;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Reads wallets' backfilled past a second time, newest first: enrolled ones, and then public ones. */
public final class WalletsAgain implements Chore {
    private final Term term;

    public WalletsAgain(Term term) {
        this.term = term;
    }

    @Override
    public Result step(Cursor cursor, Reader reader, BooleanSupplier goOn) {
        Lease lease = term.lease();
        List<Scan> waiting = lease.read(
                lease.sql("select * from chain.scan where chain_id = $1 and complete and confirmed_from > from_block"),
                Scan::of);
        if (waiting.isEmpty() || !term.watchlist().isOf(cursor)) {
            return Result.NOTHING_TO_DO;
        }
        Scan lead = Collections.min(
                waiting, Comparator.comparing(Scan::scope).thenComparingLong(scan -> -scan.confirmedFrom()));
        long end = lead.confirmedFrom();
        Company company = Company.around(
                lead,
                waiting,
                scan -> new Party.Blocks(scan.fromBlock(), scan.confirmedFrom()),
                term.watchlist(),
                party -> term.wallets().method(party, reader.rpc(), end - 1));
        long finalBlock = term.plan().finalBlock(cursor);
        Rereading read = reader.stride(company.method())
                .take(
                        end - Math.max(lead.fromBlock(), company.floor()),
                        width -> {
                            Range range = reader.range(end - width, end - 1);
                            WalletLogs logs = term.wallets().read(range, company.party(), company.method(), finalBlock);
                            return new Rereading(range, null, logs, null);
                        },
                        Rereading::served);
        return read.settle(
                term,
                cursor,
                commit -> commit.run(
                        commit.sql("""
                        update chain.scan set confirmed_from = greatest(from_block, $3)
                        where chain_id = $1 and id = any($2) and confirmed_from > $3""").with(company.ids(), read.range().from())));
    }
}

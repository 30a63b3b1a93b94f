package dev.counterfoil.indexer.audit;

import dev.counterfoil.indexer.Term;
import dev.counterfoil.indexer.backfill.Chore;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.node.Reader;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.store.Cursor;
import java.util.function.BooleanSupplier;

/** Reads the registries' past a second time, newest first, once it is all in. */
public final class RegistryAgain implements Chore {
    private final Term term;

    public RegistryAgain(Term term) {
        this.term = term;
    }

    @Override
    public Result step(Cursor cursor, Reader reader, BooleanSupplier goOn) {
        Registry registry = term.plan().registry();
        long end = cursor.registryConfirmedFrom();
        if (registry == null || !cursor.hasWholeRegistry() || end <= registry.firstBlock()) {
            return Result.NOTHING_TO_DO;
        }
        Rereading read = reader.stride(registry)
                .take(
                        end - registry.firstBlock(),
                        width -> {
                            Range range = reader.range(end - width, end - 1);
                            return new Rereading(
                                    range, registry.read(range, term.plan().finalBlock(cursor)), null, null);
                        },
                        Rereading::served);
        return read.settle(
                term,
                cursor,
                commit -> commit.run(
                        commit.sql("update chain.cursor set registry_confirmed_from = $2 where chain_id = $1")
                                .with(read.range().from())));
    }
}

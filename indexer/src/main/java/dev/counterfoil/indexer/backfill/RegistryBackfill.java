package dev.counterfoil.indexer.backfill;

import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.node.Descent;
import dev.counterfoil.indexer.node.Reader;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.registry.RegistryLogs;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Reads the registries' past, newest first, so that a registration is whole and current as soon as it appears. */
final class RegistryBackfill implements Chore {
    private final Plan plan;
    private final Lease lease;
    private final Report report;

    RegistryBackfill(Plan plan, Lease lease) {
        this.plan = plan;
        this.lease = lease;
        this.report = new Report(plan, "the registries", Plan.REPORT_EVERY);
    }

    @Override
    public Result step(Cursor cursor, Reader reader, BooleanSupplier goOn) {
        Registry registry = plan.registry();
        if (registry == null || cursor.hasWholeRegistry()) {
            return Result.NOTHING_TO_DO;
        }
        // Down to the first block, or to those that were kept while the registries were switched off.
        Long keptTo = cursor.registryKeptTo();
        long floor = keptTo == null ? registry.firstBlock() : Math.max(registry.firstBlock(), keptTo + 1);
        if (cursor.registryFrom() <= floor) {
            store(cursor, new Descent.Batch<>(cursor.registryFrom(), List.of()), floor);
        }
        long finalBlock = plan.finalBlock(cursor);
        try (var descent = new Descent<>(
                reader.stride(registry),
                cursor.registryFrom(),
                floor,
                goOn,
                range -> registry.read(range, finalBlock))) {
            for (var batch = descent.next(); batch.isPresent(); batch = descent.next()) {
                store(cursor, batch.get(), floor);
            }
        }
        return Result.PROGRESS;
    }

    private void store(Cursor cursor, Descent.Batch<RegistryLogs> batch, long floor) {
        long left = Math.max(0, batch.from() - floor);
        lease.commit(commit -> {
            commit.continueFrom(cursor);
            batch.pieces().forEach(logs -> logs.store(commit));
            commit.run(commit.sql("update chain.cursor set registry_from = $2 where chain_id = $1")
                    .with(batch.from()));
            if (left == 0) {
                commit.run(commit.sql("""
                        update chain.cursor set registry_from = least(registry_from, registry_kept_from),
                            registry_kept_from = null, registry_kept_to = null
                        where chain_id = $1"""));
                // What was kept is served again, and what was unknown for now may be unknown for good.
                commit.changed(Topics.REGISTRY, Topics.ANY);
            }
        });
        report.progress(left == 0, left + " blocks to go");
    }
}

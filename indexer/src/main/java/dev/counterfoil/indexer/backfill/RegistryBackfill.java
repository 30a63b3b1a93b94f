package dev.counterfoil.indexer.backfill;

import dev.counterfoil.chain.rpc.Log;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.node.Headers;
import dev.counterfoil.indexer.node.Range;
import dev.counterfoil.indexer.node.Stride;
import dev.counterfoil.indexer.registry.Registry;
import dev.counterfoil.indexer.store.Cursor;
import dev.counterfoil.indexer.store.Lease;
import java.util.List;

/** Reads the registry's past, newest first, so that a registration is whole and current as soon as it appears. */
final class RegistryBackfill {
    private final Plan plan;
    private final Lease lease;
    private final Stride stride;

    private record Scanned(long from, List<Log> logs) {}

    RegistryBackfill(Plan plan, Lease lease) {
        this.plan = plan;
        this.lease = lease;
        this.stride = new Stride(plan.rpc());
    }

    /** Reads one range, and gives the number of blocks left, down to the first or to those that were kept. */
    long step(Cursor cursor, Registry registry) {
        long end = cursor.registryFrom();
        Long keptTo = cursor.registryKeptTo();
        long floor = keptTo == null ? registry.firstBlock() : Math.max(registry.firstBlock(), keptTo + 1);
        Scanned scanned = end <= floor ? new Scanned(end, List.of()) : scan(registry, floor, end);
        var headers = new Headers(plan.rpc(), Priority.BACKFILL);
        headers.fetch(
                headers.unproven(scanned.logs(), cursor.block() - plan.profile().finalityDepth()));
        headers.vouchFor(scanned.logs());

        long left = Math.max(0, scanned.from() - floor);
        lease.commit(commit -> {
            commit.continueFrom(cursor);
            registry.store(commit, scanned.logs());
            commit.run(commit.sql("update chain.cursor set registry_from = $2 where chain_id = $1")
                    .with(scanned.from()));
            if (left == 0) {
                commit.run(commit.sql("""
                        update chain.cursor set registry_from = least(registry_from, registry_kept_from),
                            registry_kept_from = null, registry_kept_to = null
                        where chain_id = $1"""));
                // What was kept is served again, and what was unknown for now may be unknown for good.
                commit.changed(Topics.REGISTRY, Topics.ANY);
            }
        });
        return left;
    }

    private Scanned scan(Registry registry, long floor, long end) {
        return stride.take(
                end - floor,
                width -> new Scanned(
                        end - width,
                        new Range(plan.rpc(), Priority.BACKFILL, end - width, end - 1).logs(registry.filter())),
                read -> read.logs().size());
    }
}

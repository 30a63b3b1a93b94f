package dev.counterfoil.ledger.log;

import dev.counterfoil.core.log.Frontier;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import io.vertx.core.buffer.Buffer;
import io.vertx.mutiny.sqlclient.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Gives the inbox's waiting rows their places in the tree. Calls block. */
final class Numbering {
    /** A run is read whole to find one record in it, so it is ended once it has this many. */
    private static final int RUN = 512;

    private static final int MOST_ROWS = 4000;
    private static final int MOST_RECORDS = 100_000;

    /**
     * The rows in the holes of what is numbered, and beyond it. A hole is a commit that is late or was rolled back, and
     * nothing tells which, so none is ever given up: the newest $1 are looked into.
     */
    private static final String WAITING = """
            with holes as (
                select hole from log.head, unnest(int8multirange(int8range(0, null)) - numbered) hole
                order by hole desc limit $1),
            waiting as (
                select found.* from holes, lateral (
                    select id, octet_length(ids) / 16 size from ledger.inbox
                    where id >= lower(hole) and id < coalesce(upper(hole), 9223372036854775807) order by id limit $2) found
                order by id limit $2)
            select inbox.id, ids, digests
            from (select id, sum(size) over (order by id) - size before from waiting) taken,
                 lateral (select * from ledger.inbox where id = taken.id offset 0) inbox
            where before < $3 order by id""";

    private static final String ADVANCE = """
            update log.head set size = $2, root = $3,
                numbered = numbered + (select range_agg(int8range(id, id + 1)) from unnest($4::bigint[]) id)
            where size = $1""";

    private static final String RUNS = """
            insert into log.run (first_index, inbox_ids, sizes, span, prints)
            select first_index, inbox_ids::bigint[], sizes::integer[], int8range(oldest, newest, '[]'), prints
            from unnest($1::bigint[], $2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::bytea[])
                 run(first_index, inbox_ids, sizes, oldest, newest, prints)""";

    private static final String TILES = """
            insert into log.tile as t (level, index, hashes)
            select level, place / 256, string_agg(hash, '' order by place)
            from unnest($1::int[], $2::bigint[], $3::bytea[]) finished(level, place, hash) group by 1, 2
            on conflict (level, index) do update set hashes = t.hashes || excluded.hashes""";

    private final Pool pool;

    private record Run(long firstIndex, List<Batch> batches) {
        String array(Function<Batch, Object> element) {
            return batches.stream().map(element).map(Object::toString).collect(Collectors.joining(",", "{", "}"));
        }

        LongSummaryStatistics times() {
            return batches.stream().flatMapToLong(Batch::times).summaryStatistics();
        }

        Buffer prints() {
            Buffer prints = Buffer.buffer();
            batches.forEach(batch -> batch.entries().forEach(entry -> prints.appendBytes(entry, 0, 2)));
            return prints;
        }
    }

    Numbering(Pool pool) {
        this.pool = pool;
    }

    List<Batch> waiting(int holes) {
        return Session.await(
                Sql.of(WAITING).with(holes, MOST_ROWS, MOST_RECORDS).list(pool, Batch::new));
    }

    static boolean leavesMore(List<Batch> taken) {
        return taken.size() == MOST_ROWS || taken.stream().mapToInt(Batch::size).sum() >= MOST_RECORDS;
    }

    /** Adds them to the frontier and, in one transaction, to the database's tree, which must still be the frontier's. */
    void append(Frontier frontier, List<Batch> batches) {
        long before = frontier.size();
        List<Run> runs = new ArrayList<>();
        List<Frontier.Finished> finished = new ArrayList<>();
        for (Batch batch : batches) {
            if (runs.isEmpty() || frontier.size() - runs.get(runs.size() - 1).firstIndex() >= RUN) {
                runs.add(new Run(frontier.size(), new ArrayList<>()));
            }
            runs.get(runs.size() - 1).batches().add(batch);
            batch.entries().forEach(entry -> frontier.add(entry, finished::add));
        }
        Sql advance =
                Sql.of(ADVANCE).with(before, frontier.size(), frontier.root()).column(batches, Batch::inboxId);
        Sql store = Sql.together(List.of(
                Sql.of(RUNS)
                        .column(runs, Run::firstIndex)
                        .column(runs, run -> run.array(Batch::inboxId))
                        .column(runs, run -> run.array(Batch::size))
                        .column(runs, run -> run.times().getMin())
                        .column(runs, run -> run.times().getMax())
                        .column(runs, Run::prints),
                Sql.of(TILES)
                        .column(finished, Frontier.Finished::level)
                        .column(finished, Frontier.Finished::place)
                        .column(finished, Frontier.Finished::hash)));
        Session.await(
                Sql.transaction(pool, transaction -> advance.run(transaction).chain(advanced -> {
                    if (advanced != 1) {
                        throw new IllegalStateException("the tree changed under the sequencer");
                    }
                    return store.run(transaction);
                })));
    }
}

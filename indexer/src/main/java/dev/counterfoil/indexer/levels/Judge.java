package dev.counterfoil.indexer.levels;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.core.level.Ladder;
import dev.counterfoil.core.level.Rung;
import dev.counterfoil.core.level.Spending;
import dev.counterfoil.index.Columns;
import dev.counterfoil.index.Levels;
import dev.counterfoil.index.Levels.Judged;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.records.Intake;
import dev.counterfoil.indexer.store.Findings;
import dev.counterfoil.indexer.store.IndexerRecords;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Judges registrations' levels and puts them on record. The worker and any request may do so at once. */
@Singleton
@RegisterForReflection(
        targets = {Judge.Verdict.class, Rung.class},
        ignoreNested = false)
public class Judge {
    /** How many are judged in one go. */
    public static final int PAGE = 250;

    private static final Entry.Kind KIND = new Entry.Kind("level", 1);
    private static final Duration AFTER_UNREAD_BALANCE = Duration.ofMinutes(1);

    /**
     * Stores each level unless a later look got there first, and gives the level last recorded for those it stored. The
     * ledger is asked for that, not the row, so that the table can be emptied without repeating a verdict.
     */
    private static final String STORE = """
            with stored as (
                insert into finding.level as l (chain_id, judged_at, token_id, level, payments_measured, block, review_at)
                select $1, $2, * from unnest($3::numeric[], $4::integer[], $5::boolean[], $6::bigint[], $7::timestamptz[])
                on conflict (chain_id, token_id) do update
                    set judged_at = excluded.judged_at, level = excluded.level, payments_measured = excluded.payments_measured,
                        block = excluded.block, review_at = excluded.review_at
                    where l.judged_at <= excluded.judged_at
                returning chain_id, token_id)
            select token_id, last.tag::integer recorded, last.id recorded_id
            from stored left join lateral (
                select id, tag from ledger.indexer_record
                where subject = 'level:' || chain_id || ':' || token_id order by id desc limit 1) last on true""";

    private final Pool pool;
    private final Intake intake;
    private final Levels levels;
    private final IndexerRecords records;

    /**
     * A change of level, as the ledger keeps it.
     *
     * @param evidence for the level itself, and for each above it up to the one that was lost
     */
    record Verdict(
            long chainId,
            BigInteger agent,
            int level,
            @Nullable Integer previous,
            long block,
            String definition,
            List<Rung> evidence) {}

    Judge(Pool pool, Intake intake, Levels levels, IndexerRecords records) {
        this.pool = pool;
        this.intake = intake;
        this.levels = levels;
        this.records = records;
    }

    /** Blocks until the levels of at most {@link #PAGE} distinct tokens are durable. A token that does not exist has none. */
    public List<Judged> judge(Chain chain, Collection<BigInteger> tokenIds, Duration nodePatience) {
        long chainId = chain.profile().id();
        // Reading an inline document announces nothing, so it has to come before the look.
        intake.admit(chainId, tokenIds);
        // By the database's clock, which all replicas share.
        Instant looked = await(Sql.of("select now()").one(pool, row -> Sql.time(row, "now")));
        List<Judged> judged = await(levels.judge(chain, tokenIds, nodePatience));
        return await(records.recorder()
                .edit(transaction -> Findings.lock(transaction, "counterfoil.finding.level." + chainId)
                        .call(() -> announceRanks(transaction, chainId, judged))
                        .chain(() -> store(transaction, chainId, looked, judged))
                        .map(stored -> new Outcome<>(judged, verdicts(judged, stored)))));
    }

    private static Uni<?> announceRanks(SqlClient transaction, long chainId, List<Judged> judged) {
        return Sql.of("""
                select count(pg_notify('counterfoil', $2 || token_id))
                from unnest($4::numeric[], $5::integer[]) judged(token_id, level)
                where (judged.level >= $3) <> coalesce(
                    (select level >= $3 from finding.level where chain_id = $1 and token_id = judged.token_id), false)""")
                .with(chainId, Topics.RANK + ":" + chainId + ":", Ladder.RANKED)
                .column(judged, each -> each.agent().tokenId())
                .column(judged, each -> each.ladder().level())
                .run(transaction);
    }

    private static Uni<List<Row>> store(SqlClient transaction, long chainId, Instant looked, List<Judged> judged) {
        return Sql.of(STORE)
                .with(chainId, looked)
                .column(judged, each -> each.agent().tokenId())
                .column(judged, each -> each.ladder().level())
                .column(judged, each -> each.ladder().paymentsMeasured())
                .column(judged, each -> each.spending().block())
                .column(judged, Judge::reviewAt)
                .list(transaction, row -> row);
    }

    /** Only L8 and L9 can change while nothing happens: the node comes back, or a transfer leaves the window. */
    private static @Nullable Instant reviewAt(Judged judged) {
        List<Rung> rungs = judged.ladder().rungs();
        Spending spending = judged.spending();
        if (!rungs.get(7).isHeld()) {
            return null;
        } else if (rungs.get(8).result() == Rung.Result.NOT_MEASURED) {
            return spending.at().plus(AFTER_UNREAD_BALANCE);
        }
        return spending.oldestInWindow() == null
                ? null
                : spending.oldestInWindow().plus(Spending.WINDOW);
    }

    private List<Entry> verdicts(List<Judged> judged, List<Row> stored) {
        Map<BigInteger, Judged> byToken =
                judged.stream().collect(Collectors.toMap(each -> each.agent().tokenId(), Function.identity()));
        List<Entry> verdicts = new ArrayList<>();
        for (Row row : stored) {
            Judged each = Objects.requireNonNull(byToken.get(Columns.whole(row, "token_id")));
            Integer recorded = row.getInteger("recorded");
            if (each.ladder().supersedes(recorded)) {
                verdicts.add(verdict(each, recorded, records.idAfter(row.getUUID("recorded_id"))));
            }
        }
        return verdicts;
    }

    private static Entry verdict(Judged judged, @Nullable Integer previous, UUID id) {
        int level = judged.ladder().level();
        var verdict = new Verdict(
                judged.agent().chainId(),
                judged.agent().tokenId(),
                level,
                previous,
                judged.spending().block(),
                Ladder.DEFINITION,
                judged.ladder().rungs().subList(level, Math.max(level, previous == null ? 0 : previous) + 1));
        var filing =
                new Entry.Filing(null, "level:" + verdict.chainId() + ":" + verdict.agent(), Integer.toString(level));
        return new Entry(id, KIND, filing, List.of(), verdict);
    }
}

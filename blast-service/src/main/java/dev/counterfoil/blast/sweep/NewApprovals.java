package dev.counterfoil.blast.sweep;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.blast.store.Wallets;
import dev.counterfoil.index.ApprovalFeed;
import dev.counterfoil.index.ApprovalFeed.Standing;
import dev.counterfoil.index.ApprovalFeed.Tally;
import dev.counterfoil.index.Position;
import dev.counterfoil.index.Scope;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Pool;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Makes a covered wallet due when one chain's index gains an approval of it, or takes back the block it was read at. */
final class NewApprovals {
    /** Looking for rows behind the index's cursor reads all coverage, so it is not done at every block. */
    private static final Duration REVIEW = Duration.ofSeconds(20);

    private static final Duration REVIEW_WHEN_TOLD = Duration.ofSeconds(2);

    private static final String CHANGED = """
            update blast.wallet w set due_at = now(), changed_at = coalesce(changed_at, now()), changes = changes + 1,
                least_block = greatest(least_block, t.newest)
            from unnest($2::boolean[], $3::bytea[], $4::bigint[], $5::bigint[]) t(public, wallet, newest, approvals)
            where w.chain_id = $1 and w.wallet = t.wallet and (w.operator_id = 0) = t.public and w.due_at is not null""";
    private static final String REWOUND = """
            update blast.wallet set least_block = least(least_block, $2), changes = changes + 1,
                changed_at = case when due_at is not null then coalesce(changed_at, now()) end,
                due_at = case when due_at is not null then now() end
            where chain_id = $1 and least_block > $2""";
    private static final String MOVED = """
            insert into blast.cursor values ($1, $2, $3, $4, $5, now()) on conflict (chain_id) do update
            set epoch = $2, rewind_seq = $3, block = $4, revision = $5, followed_at = now()""";

    private final long chainId;
    private final ApprovalFeed feed;
    private final Wallets wallets;
    private final Pool pool;
    private Instant reviewed = Instant.MIN;
    private volatile boolean told;

    private record Cursor(Position position, long block, long revision) {}

    NewApprovals(long chainId, ApprovalFeed feed, Wallets wallets, Pool pool) {
        this.chainId = chainId;
        this.feed = feed;
        this.wallets = wallets;
        this.pool = pool;
    }

    /** From any thread. */
    void coverageChanged() {
        told = true;
    }

    /** The marks and the cursor are committed together. */
    void follow() {
        Optional<Cursor> stored = await(Sql.of("select * from blast.cursor where chain_id = $1")
                .with(chainId)
                .first(
                        pool,
                        row -> new Cursor(
                                new Position(row.getUUID("epoch"), row.getLong("rewind_seq")),
                                row.getLong("block"),
                                row.getLong("revision"))));
        long seq = stored.map(cursor -> cursor.position().seq()).orElse(0L);
        await(feed.standing(chainId, seq)).ifPresent(index -> stored.filter(cursor ->
                        cursor.position().epoch().equals(index.position().epoch()))
                .ifPresentOrElse(cursor -> advance(cursor, index), () -> begin(index)));
    }

    /** A new index says nothing of what happened before it, so everything is measured again. */
    private void begin(Standing index) {
        wallets.makeAllDue(chainId);
        wallets.write(Sql.of(REWOUND).with(chainId, index.block()), moved(index, 0));
    }

    private void advance(Cursor cursor, Standing index) {
        var writes = new ArrayList<Sql>();
        long after = cursor.block();
        if (index.rewoundTo() != null) {
            after = Math.min(after, index.rewoundTo());
            writes.add(Sql.of(REWOUND).with(chainId, index.rewoundTo()));
        }
        mark(CHANGED, await(feed.between(chainId, after, index.block())), writes);
        long revision = cursor.revision();
        if (Instant.now().minus(told ? REVIEW_WHEN_TOLD : REVIEW).isAfter(reviewed)) {
            told = false;
            reviewed = Instant.now();
            revision = await(feed.revision(chainId));
            if (revision > cursor.revision()) {
                List<Tally> revised = await(feed.revised(chainId, cursor.revision(), revision));
                mark(CHANGED + " and w.indexed_approvals <> t.approvals", revised, writes);
            }
        }
        writes.add(moved(index, revision));
        wallets.write(writes.toArray(Sql[]::new));
    }

    private void mark(String statement, List<Tally> tallies, List<Sql> writes) {
        if (!tallies.isEmpty()) {
            writes.add(Sql.of(statement)
                    .with(chainId)
                    .column(tallies, tally -> tally.scope() == Scope.PUBLIC)
                    .column(tallies, Tally::wallet)
                    .column(tallies, Tally::newest)
                    .column(tallies, Tally::approvals));
        }
    }

    private Sql moved(Standing index, long revision) {
        return Sql.of(MOVED)
                .with(chainId, index.position().epoch(), index.position().seq(), index.block(), revision);
    }
}

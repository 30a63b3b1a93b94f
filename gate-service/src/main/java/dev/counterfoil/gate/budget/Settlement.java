package dev.counterfoil.gate.budget;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.index.Changes;
import dev.counterfoil.index.Coverages;
import dev.counterfoil.index.Head;
import dev.counterfoil.index.Heads;
import dev.counterfoil.index.Outflow;
import dev.counterfoil.index.Outflows;
import dev.counterfoil.index.Position;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Keeps budgets in step with one chain: turns holds into spend, undoes that on a reorg, and lets holds lapse. Every
 * replica runs it; the lock on the chain's feed row lets one in at a time, and the rest find nothing left to do.
 */
final class Settlement {
    private static final int PAGE = 500;

    /** Gaps only open when the index begins again, so while every wallet is covered, looking at every wallet can be rare. */
    private static final Duration GAP_CHECKS = Duration.ofSeconds(20);

    private final Pool pool;
    private final ChainProfile chain;
    private final Heads heads;
    private final Outflows outflows;
    private final Coverages coverages;
    private volatile Instant gapsDue = Instant.EPOCH;

    Settlement(Pool pool, ChainProfile chain, Heads heads, Outflows outflows, Coverages coverages) {
        this.pool = pool;
        this.chain = chain;
        this.heads = heads;
        this.outflows = outflows;
        this.coverages = coverages;
    }

    void doubtCoverage() {
        gapsDue = Instant.EPOCH;
    }

    /** The head and the coverage are read first, so what is copied after them bears out all that they claim. */
    Uni<?> catchUp() {
        return heads.of(chain.id())
                .chain(head -> gapsIfDue().chain(gaps -> Uni.createFrom()
                        .deferred(() -> Sql.transaction(pool, transaction -> settlePage(transaction, head, gaps)))
                        .repeat()
                        .whilst(more -> more)
                        .collect()
                        .last()))
                .onFailure()
                .invoke(this::doubtCoverage);
    }

    private Uni<Optional<Gaps>> gapsIfDue() {
        Instant now = Instant.now();
        if (now.isBefore(gapsDue)) {
            return Uni.createFrom().item(Optional.empty());
        }
        gapsDue = now.plus(GAP_CHECKS);
        return Gaps.find(pool, coverages, chain.id())
                .invoke(found -> {
                    if (!found.allCovered()) {
                        doubtCoverage();
                    }
                })
                .map(Optional::of);
    }

    /** One transaction, so a crash leaves the position, the spend and the holds all before this page or all after it. */
    private Uni<Boolean> settlePage(SqlClient transaction, Optional<Head> head, Optional<Gaps> gaps) {
        return lockPosition(transaction)
                .chain(position -> outflows.since(chain.id(), position.orElse(null), PAGE))
                .chain(changes -> changes.isEmpty() ? Uni.createFrom().item(false) : apply(transaction, changes.get()))
                .call(more -> more ? Uni.createFrom().voidItem() : caughtUp(transaction, head, gaps));
    }

    private Uni<Optional<Position>> lockPosition(SqlClient transaction) {
        return Sql.of("""
                        insert into gate.feed as f (chain_id) values ($1)
                        on conflict (chain_id) do update set seq = f.seq returning epoch, seq""").with(chain.id()).one(transaction, row -> Optional.ofNullable(row.getUUID("epoch"))
                .map(epoch -> new Position(epoch, row.getLong("seq"))));
    }

    /** No hold lapses while outflows are still unread, since one of them may be its payment. */
    private Uni<Boolean> apply(SqlClient transaction, Changes changes) {
        List<Outflow> paid = changes.outflows();
        return Sql.of("select gate.settle($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)")
                .with(chain.id(), chain.testnet(), changes.rewoundTo(), changes.more() ? null : changes.finalTime())
                .column(paid, Outflow::txHash)
                .column(paid, Outflow::logIndex)
                .column(paid, Outflow::block)
                .column(paid, Outflow::time)
                .column(paid, Outflow::from)
                .column(paid, Outflow::to)
                .column(paid, Outflow::usd)
                .column(paid, Outflow::nonce)
                .one(transaction, row -> row.getBoolean(0) || changes.more())
                .call(() -> Sql.of("update gate.feed set epoch = $2, seq = $3 where chain_id = $1")
                        .with(chain.id(), changes.next().epoch(), changes.next().seq())
                        .run(transaction));
    }

    private Uni<?> caughtUp(SqlClient transaction, Optional<Head> head, Optional<Gaps> gaps) {
        return Sql.of("""
                        update gate.feed set fresh_at = coalesce($2, fresh_at),
                            intact_until = case when $3 then greatest(intact_until, $2) else intact_until end
                        where chain_id = $1""")
                .with(
                        chain.id(),
                        head.map(Head::freshAt).orElse(null),
                        gaps.filter(Gaps::allCovered).isPresent())
                .run(transaction)
                .call(() -> gaps.isEmpty()
                        ? Uni.createFrom().voidItem()
                        : gaps.get().save(transaction, chain.id()));
    }
}

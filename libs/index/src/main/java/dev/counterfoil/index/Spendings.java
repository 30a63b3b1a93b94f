package dev.counterfoil.index;

import dev.counterfoil.core.level.Spending;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** Sums up the counted payments of many agents in one statement, each within its own scope's coverage. */
@Singleton
class Spendings {
    /** Each wallet is read once, however many agents share it. Its transfer out number $8 + 1 shows that some are unread. */
    private static final String SUMS = "with " + Spans.WALLETS + """
            , head as (select block, at, at - make_interval(secs => $7) window_start
                       from (select block, greatest(block_time, fresh_at) at from chain.cursor where chain_id = $1) c),
            newest as materialized (
                select t.*, t.time > (select window_start from head) recent
                from (select distinct wallet, covered_from from wallets where covered_from is not null) w
                cross join lateral (
                    (select wallet, position, time, outgoing, counterparty, usd, exclusion,
                            row_number() over (order by position desc) > $8 unread
                     from chain.transfer
                     where chain_id = $1 and wallet = w.wallet and position >= w.covered_from and outgoing and units > 0
                     order by position desc limit $8 + 1)
                    union all
                    (select wallet, position, time, outgoing, counterparty, usd, exclusion, false
                     from chain.transfer
                     where chain_id = $1 and wallet = w.wallet and position >= w.covered_from and not outgoing and usd > 0
                       and time > (select window_start from head)
                     order by position desc limit $8)) t),
            marked as (
                select w.agent, t.*, t.outgoing and not t.unread and (%s) is null counted,
                       t.counterparty = any(w.own) own, t.unread and t.position >= lower(w.bound) cut
                from newest t join wallets w using (wallet)),
            counterparties as (
                select agent, max(position) filter (where counted) paid_at,
                       not bool_or(own) and coalesce(sum(usd) filter (where counted and recent), 0)
                                          - coalesce(sum(usd) filter (where not outgoing), 0) >= $9 independent,
                       min(time) filter (where recent) oldest, max(time) filter (where cut) unread_from
                from marked group by agent, counterparty),
            sums as (
                select agent, max(paid_at) paid_at, count(*) filter (where independent) counterparties,
                       min(oldest) oldest, max(unread_from) unread_from
                from counterparties group by agent),
            covered as (
                select agent, own, bool_and(complete is true) complete,
                       case when every(covered_since is not null) then max(covered_since) end since
                from wallets group by agent, own)
            select head.block, head.at, c.agent is null walletless, c.complete, c.since,
                   s.paid_at, s.counterparties, s.oldest, s.unread_from,
                   (select tx_hash from chain.transfer
                    where chain_id = $1 and wallet = any(c.own) and position = s.paid_at limit 1) tx_hash
            from head, generate_series(0, $10::integer - 1) agent
            left join covered c using (agent) left join sums s using (agent)
            order by agent""".formatted(Payments.MARK);

    private static final Spending NOT_INDEXED = new Spending(0, Instant.EPOCH, null, false, null, 0, null, null);

    private final Pool pool;

    Spendings(Pool pool) {
        this.pool = pool;
    }

    /** In the order of the agents, who are all registered or all enrolled. */
    Uni<List<Spending>> of(long chainId, List<? extends Agent> agents) {
        if (agents.isEmpty()) {
            return Uni.createFrom().item(List.of());
        }
        List<Spans> spans =
                agents.stream().map(agent -> Spans.of(agent, chainId)).toList();
        return Spans.bind(spans, SUMS)
                .with((double) Spending.WINDOW.toSeconds(), Spending.MOST_TRANSFERS, Spending.LEAST_PAID, agents.size())
                .listPlannedAfresh(pool, row -> row)
                .map(rows -> IntStream.range(0, agents.size())
                        .mapToObj(at -> rows.isEmpty() ? NOT_INDEXED : spending(rows.get(at), spans.get(at)))
                        .toList());
    }

    private static Spending spending(Row row, Spans spans) {
        boolean walletless = row.getBoolean("walletless");
        Long paidAt = row.getLong("paid_at");
        Long counterparties = row.getLong("counterparties");
        Instant at = Sql.time(row, "at");
        return new Spending(
                row.getLong("block"),
                at,
                walletless ? Instant.EPOCH : Sql.nullable(row, "since", Sql::time),
                walletless || row.getBoolean("complete"),
                paidAt == null ? null : new Spending.Payment(Sql.word(row, "tx_hash"), Binding.blockOf(paidAt)),
                counterparties == null ? 0 : Math.toIntExact(counterparties),
                Sql.nullable(row, "oldest", Sql::time),
                // The transfers of a binding that was left out could be of any time.
                spans.partial() ? at : Sql.nullable(row, "unread_from", Sql::time));
    }
}

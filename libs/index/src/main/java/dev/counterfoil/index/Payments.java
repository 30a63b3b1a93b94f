package dev.counterfoil.index;

import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An agent's transfers, as far as its own coverage reaches, each counted or marked with its exclusion. */
@Singleton
public class Payments {
    /** The definition of a counted payment. */
    public static final String DEFINITION = "counterfoil.payment.counted.v1";

    /** The exclusion of the transfer {@code t} of the wallet {@code w}, a row of {@link Spans#WALLETS}; null if none. */
    static final String MARK = """
            case when t.exclusion = 'zero_value' then t.exclusion
                 when not t.position <@ w.bound then 'before_registration'
                 when t.position < w.own_until[array_position(w.own, t.counterparty)] then 'own_address'
                 else t.exclusion end""";

    /** Each wallet's first $9 transfers (all, if null) after position $7 and before $8. */
    private static final String MARKED = "with " + Spans.WALLETS + """
            , marked as (
                select t.*, %s mark
                from wallets w
                cross join lateral (
                    select * from chain.transfer
                    where chain_id = $1 and wallet = w.wallet
                      and position > greatest($7, w.covered_from - 1) and position < least($8, w.until)
                    order by position limit $9) t
                where w.covered_from is not null)
            """.formatted(MARK);

    private static final String PAGE =
            MARKED + "select distinct on (position) * from marked order by position, outgoing desc limit $9";

    /** {@link Transfer#asCounterparty}, summed where the rows are. */
    private static final String SUMMARY = MARKED + """
            select counterparty, min(position) known_since, count(*) filter (where counted) payments,
                   least(coalesce(sum(usd) filter (where counted), 0), 9223372036854775807)::bigint paid,
                   coalesce(max(usd) filter (where counted), 0) largest
            from (select *, outgoing and mark is null counted from marked) t
            where case when outgoing then units > 0 else usd >= $10 end
            group by counterparty
            order by bool_or(counted) desc, max(position) desc limit $11""";

    private final Pool pool;

    Payments(Pool pool) {
        this.pool = pool;
    }

    /**
     * Transfers in and out, oldest first. One between two of the agent's wallets appears once, as outgoing.
     *
     * @param after the {@link Transfer#position} of the last one read, or null to start
     */
    public Uni<List<Transfer>> transfers(Agent agent, long chainId, @Nullable Long after, int limit) {
        return Spans.of(agent, chainId)
                .bind(PAGE)
                .with(Objects.requireNonNullElse(after, -1L), Long.MAX_VALUE, limit)
                .list(pool, Payments::transfer);
    }

    /** The counterparties of a range of blocks: paid ones first, then the most recent. */
    Uni<List<Counterparty>> counterparties(Spans spans, long fromBlock, long toBlock, int limit) {
        return spans.bind(SUMMARY)
                .with(Counterparty.position(fromBlock, -1), Counterparty.position(toBlock + 1, 0), null)
                .with(Counterparty.FUNDING_FLOOR, limit)
                .list(
                        pool,
                        row -> new Counterparty(
                                Sql.address(row, "counterparty"),
                                row.getLong("known_since"),
                                row.getLong("payments"),
                                Sql.usd(row, "paid"),
                                Sql.usd(row, "largest")));
    }

    static Transfer transfer(Row row) {
        return new Transfer(
                Sql.word(row, "tx_hash"),
                row.getLong("block"),
                row.getInteger("log_index"),
                Sql.time(row, "time"),
                row.getBoolean("outgoing") ? Transfer.Direction.OUT : Transfer.Direction.IN,
                Sql.address(row, "wallet"),
                Sql.address(row, "counterparty"),
                Sql.address(row, "token"),
                Columns.whole(row, "units"),
                Sql.nullable(row, "usd", Sql::usd),
                Sql.nullable(row, "nonce", Sql::word),
                row.getString("mark") == null ? null : Columns.constant(row, "mark", Exclusion.class));
    }
}

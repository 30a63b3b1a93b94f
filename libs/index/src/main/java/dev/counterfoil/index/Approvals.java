package dev.counterfoil.index;

import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The approvals that an agent's wallets were logged giving. Spending lowers an allowance without a log. */
@Singleton
public class Approvals {
    private static final String PAGE = "with " + Spans.WALLETS + """
            select a.* from wallets w
            cross join lateral (
                select * from chain.approval
                where chain_id = $1 and wallet = w.wallet
                  and position > greatest($7, w.covered_from - 1) and position < w.until
                order by position limit $8) a
            where w.covered_from is not null
            order by position limit $8""";

    private final Pool pool;

    public enum Via {
        ERC20,
        PERMIT2
    }

    /**
     * An allowance being set.
     *
     * @param expiration Permit2's, in Unix seconds
     */
    public record Approval(
            Bytes32 txHash,
            long block,
            int logIndex,
            Instant time,
            Address wallet,
            Address token,
            Address spender,
            Via via,
            BigInteger units,
            @Nullable Long expiration) {
        public long position() {
            return Counterparty.position(block, logIndex);
        }
    }

    Approvals(Pool pool) {
        this.pool = pool;
    }

    /** Oldest first, after the {@link Approval#position} of the last one read. */
    public Uni<List<Approval>> of(Agent agent, long chainId, @Nullable Long after, int limit) {
        return Spans.of(agent, chainId)
                .bind(PAGE)
                .with(Objects.requireNonNullElse(after, -1L), limit)
                .list(pool, Approvals::approval);
    }

    private static Approval approval(Row row) {
        return new Approval(
                Sql.word(row, "tx_hash"),
                row.getLong("block"),
                row.getInteger("log_index"),
                Sql.time(row, "time"),
                Sql.address(row, "wallet"),
                Sql.address(row, "token"),
                Sql.address(row, "spender"),
                Columns.constant(row, "via", Via.class),
                Columns.whole(row, "units"),
                row.getLong("expiration"));
    }
}

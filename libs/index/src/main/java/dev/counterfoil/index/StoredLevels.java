package dev.counterfoil.index;

import dev.counterfoil.core.level.Ladder;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Registrations' levels as the indexer last judged them, in the order of their token ids. */
@Singleton
public class StoredLevels {
    /** One short index scan for each level, so that rare levels are found as quickly as common ones. */
    private static final String AT_LEAST = """
            select l.* from generate_series($2::integer, $3::integer) wanted
            cross join lateral (
                select * from finding.level l
                where chain_id = $1 and level = wanted and token_id > $4
                  and (select true from chain.registration where chain_id = $1 and token_id = l.token_id)
                order by token_id limit $5) l
            order by token_id limit $5""";

    private final Pool pool;

    /**
     * A level without its evidence.
     *
     * @param paymentsMeasured false if one of L7 to L9 was not measured, so that the level may be too low
     */
    public record Stored(BigInteger tokenId, int level, boolean paymentsMeasured, Instant judgedAt) {}

    StoredLevels(Pool pool) {
        this.pool = pool;
    }

    /** One that was never judged is absent. */
    public Uni<List<Stored>> of(long chainId, Collection<BigInteger> tokenIds) {
        return Sql.of("select * from finding.level where chain_id = $1 and token_id = any($2) order by token_id")
                .with(chainId, tokenIds)
                .list(pool, StoredLevels::stored);
    }

    /** With {@link Ladder#RANKED}, the ranked agents. */
    public Uni<List<Stored>> atLeast(long chainId, int level, @Nullable BigInteger after, int limit) {
        return Sql.of(AT_LEAST)
                .with(chainId, level, Ladder.TOP, after == null ? BigInteger.ONE.negate() : after, limit)
                .list(pool, StoredLevels::stored);
    }

    private static Stored stored(Row row) {
        return new Stored(
                Columns.whole(row, "token_id"),
                row.getInteger("level"),
                row.getBoolean("payments_measured"),
                Sql.time(row, "judged_at"));
    }
}

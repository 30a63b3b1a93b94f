package dev.counterfoil.index;

import dev.counterfoil.core.blast.BlastDefinition;
import dev.counterfoil.core.blast.Lead;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Approvals by wallet, for a reader that confirms them on chain. A scope sees only what its own coverage holds. */
@Singleton
public class ApprovalFeed {
    /** Of the coverage {@code w}. */
    private static final String COVERED =
            "from chain.approval where chain_id = $1 and wallet = w.wallet and position >= w.from_block * 1000000";

    private static final String HELD = """
            select w.wallet, w.from_block, w.covered_since, w.complete, c.block, a.*, array(
                select token || spender || case via when 'permit2' then '\\x01'::bytea else '\\x00' end
                %1$s and units > 0 group by token, spender, via order by max(position) desc limit $4) leads
            from chain.coverage w join chain.cursor c using (chain_id)
            cross join lateral (select count(*) approvals, coalesce(max(block), 0) newest %1$s) a
            where w.chain_id = $1 and w.scope = $2 and w.wallet = any($3)""".formatted(COVERED);

    private static final String REVISED = """
            select w.scope, w.wallet, a.* from chain.coverage w
            cross join lateral (select count(*) approvals, max(block) newest %s) a
            where w.chain_id = $1 and w.revision > $2 and w.revision <= $3 and a.approvals > 0""".formatted(COVERED);

    private static final int MOST_LEADS = 10 * BlastDefinition.LISTED_LEADS;

    private final Pool pool;

    /**
     * Where the index stands.
     *
     * @param rewoundTo the lowest block that a reorg went back to since the position that was asked with
     */
    public record Standing(
            Position position, long block, @Nullable Long rewoundTo) {}

    /** How many approvals of a wallet a query found, and the block of the newest. */
    public record Tally(Scope scope, Address wallet, long approvals, long newest) {}

    /**
     * What the index holds of a wallet, through {@code block}.
     *
     * @param complete whether backfill has ended
     * @param leads newest first
     */
    public record Held(
            WalletCoverage coverage, boolean complete, long block, long approvals, long newest, List<Lead> leads) {}

    ApprovalFeed(Pool pool) {
        this.pool = pool;
    }

    /** Empty before the chain has a cursor. */
    public Uni<Optional<Standing>> standing(long chainId, long afterSeq) {
        return Sql.of("""
                        select epoch, seq, block, (select min(block) from chain.rewind where chain_id = $1 and seq > $2) rewound
                        from chain.cursor where chain_id = $1""")
                .with(chainId, afterSeq)
                .first(
                        pool,
                        row -> new Standing(
                                new Position(row.getUUID("epoch"), row.getLong("seq")),
                                row.getLong("block"),
                                row.getLong("rewound")));
    }

    /** The wallets with approvals in the blocks after one and through another. */
    public Uni<List<Tally>> between(long chainId, long after, long through) {
        return Sql.of("""
                        select w.scope, w.wallet, count(*) approvals, max(a.block) newest
                        from chain.approval a join chain.tracked w using (chain_id, wallet)
                        where chain_id = $1 and a.block > $2 and a.block <= $3 group by w.scope, w.wallet""").with(chainId, after, through).list(pool, ApprovalFeed::tally);
    }

    /** It grows whenever rows turn up behind the cursor. */
    public Uni<Long> revision(long chainId) {
        return Sql.of("select coalesce(max(revision), 0) from chain.coverage where chain_id = $1")
                .with(chainId)
                .one(pool, row -> row.getLong(0));
    }

    /** All the approvals of the wallets whose revision is after one and through another. */
    public Uni<List<Tally>> revised(long chainId, long after, long through) {
        return Sql.of(REVISED).with(chainId, after, through).list(pool, ApprovalFeed::tally);
    }

    /** A wallet that the scope does not track is absent. */
    public Uni<Map<Address, Held>> held(long chainId, Scope scope, Collection<Address> wallets) {
        return Sql.of(HELD)
                .with(chainId, scope, wallets, (long) MOST_LEADS)
                .list(pool, row -> row)
                .map(rows ->
                        rows.stream().collect(Collectors.toMap(row -> Sql.address(row, "wallet"), ApprovalFeed::held)));
    }

    private static Held held(Row row) {
        return new Held(
                new WalletCoverage(row.getLong("from_block"), Sql.time(row, "covered_since")),
                row.getBoolean("complete"),
                row.getLong("block"),
                row.getLong("approvals"),
                row.getLong("newest"),
                Arrays.stream(row.getDelegate().getArrayOfBuffers("leads"))
                        .flatMap(lead -> Lead.unpack(lead.getBytes()).stream())
                        .toList());
    }

    private static Tally tally(Row row) {
        return new Tally(
                Columns.constant(row, "scope", Scope.class),
                Sql.address(row, "wallet"),
                row.getLong("approvals"),
                row.getLong("newest"));
    }
}

package dev.counterfoil.blast.store;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.core.blast.Lead;
import dev.counterfoil.core.blast.Leads;
import dev.counterfoil.core.blast.Stretch;
import dev.counterfoil.index.Scope;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Which wallets are covered and due, and what is known of each. Calls block. */
@Singleton
public class Wallets {
    private static final String THESE =
            "chain_id = $1 and (operator_id, wallet) in (select * from unnest($2::bigint[], $3::bytea[]))";
    private static final String DUE = """
            select * from blast.wallet
            where chain_id = $1 and due_at <= now() and (operator_id = 0) = $2 and changed_at is %s
            order by due_at limit $3""";

    private final Pool pool;

    Wallets(Pool pool) {
        this.pool = pool;
    }

    /** In the order given. */
    public List<Known> of(long chainId, List<Holder> holders) {
        Map<Holder, Known> stored = await(about("select * from blast.wallet where " + THESE, chainId, holders)
                        .list(pool, Wallets::known))
                .stream()
                .collect(Collectors.toMap(Known::holder, known -> known));
        return holders.stream()
                .map(holder -> stored.getOrDefault(holder, Known.nothingOf(holder)))
                .toList();
    }

    /** Either those that are due for a change, or the others. */
    public List<Known> due(long chainId, Scope scope, boolean changed, long limit) {
        return await(Sql.of(DUE.formatted(changed ? "not null" : "null"))
                .with(chainId, scope == Scope.PUBLIC, limit)
                .list(pool, Wallets::known));
    }

    /** Those that were not covered become due. */
    public void cover(long chainId, List<Holder> holders) {
        write(about("""
                insert into blast.wallet (chain_id, operator_id, wallet, due_at)
                select distinct $1::bigint, operator_id, wallet, now() from unnest($2::bigint[], $3::bytea[]) h(operator_id, wallet)
                where not exists (select from blast.wallet
                    where chain_id = $1 and wallet = h.wallet and operator_id = h.operator_id and due_at is not null)
                on conflict (chain_id, wallet, operator_id) do update set due_at = now()""", chainId, holders));
    }

    public void release(long chainId, List<Holder> holders) {
        write(about("update blast.wallet set due_at = null, changed_at = null where " + THESE, chainId, holders));
    }

    /** After a failure, so that these do not hold up the others. */
    public void postpone(long chainId, List<Holder> holders) {
        write(about(
                "update blast.wallet set due_at = now() + '5s' where due_at is not null and " + THESE,
                chainId,
                holders));
    }

    public void makeAllDue(long chainId) {
        write(Sql.of("update blast.wallet set due_at = now() where chain_id = $1 and due_at > now()")
                .with(chainId));
    }

    /** What was learnt of a wallet that nobody covers is kept for a week after it was last asked about. */
    public void forgetUnasked(long chainId) {
        write(Sql.of(
                        "delete from blast.wallet where chain_id = $1 and due_at is null and measured_at < now() - interval '7 days'")
                .with(chainId));
    }

    /** Makes the statements in one transaction. */
    public void write(Sql... statements) {
        await(Sql.transaction(pool, transaction -> {
            Uni<?> done = lock(transaction);
            for (Sql statement : statements) {
                done = done.chain(() -> statement.run(transaction));
            }
            return done;
        }));
    }

    /** Writers of many rows take turns, since they would otherwise lock them in different orders. */
    static Uni<?> lock(SqlClient transaction) {
        return Sql.of("select pg_advisory_xact_lock(hashtextextended('blast.wallet', 0))")
                .run(transaction);
    }

    static Sql about(String statement, long chainId, List<Holder> holders) {
        return Sql.of(statement)
                .with(chainId)
                .column(holders, Holder::operatorId)
                .column(holders, Holder::wallet);
    }

    private static Known known(Row row) {
        Long from = row.getLong("scanned_from");
        var leads = new Leads(
                Lead.unpack(Sql.bytes(row, "leads")),
                row.getBoolean("listed_dropped"),
                row.getBoolean("others_dropped"));
        return new Known(
                new Holder(row.getLong("operator_id"), Sql.address(row, "wallet")),
                row.getLong("changes"),
                row.getLong("least_block"),
                row.getUUID("record_id"),
                row.getInteger("unlimited_to_keys"),
                new Memory(
                        from == null ? null : new Stretch(from, row.getLong("scanned_to")),
                        row.getBoolean("scanned_all_tokens"),
                        leads));
    }
}

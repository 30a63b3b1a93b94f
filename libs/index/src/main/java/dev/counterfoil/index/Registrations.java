package dev.counterfoil.index;

import dev.counterfoil.core.value.Untrusted;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads public registrations, in the order of their token ids. */
@Singleton
public class Registrations {
    private static final String WITH_BINDINGS = """
            select r.token_id, r.owner, r.name, r.slug, b.role, b.wallet, b.from_position, b.active_from, b.until_position
            from (%s) chosen
            cross join lateral (
                select * from chain.registration where chain_id = $1 and token_id = chosen.token_id limit 1) r
            cross join lateral (
                select * from chain.binding where chain_id = $1 and token_id = r.token_id
                order by until_position desc nulls first, from_position limit $2) b
            where exists (select from chain.served_registry where chain_id = $1)
            order by r.token_id, b.from_position""";

    private final Pool pool;

    Registrations(Pool pool) {
        this.pool = pool;
    }

    public Uni<List<Agent.Registered>> after(long chainId, @Nullable BigInteger tokenId, int limit) {
        String chosen =
                "select token_id from chain.registration where chain_id = $1 and token_id > $3 order by 1 limit $4";
        return read(chainId, chosen, tokenId == null ? BigInteger.ONE.negate() : tokenId, limit);
    }

    /** Those of these tokens that exist. */
    public Uni<List<Agent.Registered>> of(long chainId, Collection<BigInteger> tokenIds) {
        return query(chainId, "select distinct unnest($3::numeric[]) token_id limit $4", tokenIds, tokenIds.size())
                .listPlannedAfresh(pool, Function.identity())
                .map(rows -> grouped(chainId, rows));
    }

    Uni<List<Agent.Registered>> named(long chainId, Reference reference, int limit) {
        return read(chainId, tokens(reference) + " order by 1 limit $4", parameter(reference), limit);
    }

    /** The tokens on chain $1 that reference $3 names. Only a binding in force counts, so a gift names nothing. */
    static String tokens(Reference reference) {
        if (reference instanceof Reference.Wallet) {
            return """
                    select distinct token_id from chain.binding
                    where chain_id = $1 and wallet = $3 and until_position is null and active_from is not null""";
        }
        return "select token_id from chain.registration where chain_id = $1 and %s = $3"
                .formatted(reference instanceof Reference.Token ? "token_id" : "slug");
    }

    static Object parameter(Reference reference) {
        if (reference instanceof Reference.Wallet wallet) {
            return wallet.address();
        }
        return reference instanceof Reference.Token token ? token.id() : reference.text();
    }

    private Uni<List<Agent.Registered>> read(long chainId, String chosen, Object parameter, int limit) {
        return query(chainId, chosen, parameter, limit)
                .list(pool, Function.identity())
                .map(rows -> grouped(chainId, rows));
    }

    private static Sql query(long chainId, String chosen, Object parameter, int limit) {
        return Sql.of(WITH_BINDINGS.formatted(chosen)).with(chainId, Agent.Registered.MOST_BINDINGS, parameter, limit);
    }

    private static List<Agent.Registered> grouped(long chainId, List<Row> rows) {
        Map<BigInteger, List<Row>> byToken = new LinkedHashMap<>();
        rows.forEach(row -> byToken.computeIfAbsent(Columns.whole(row, "token_id"), id -> new ArrayList<>())
                .add(row));
        return byToken.values().stream()
                .map(token -> registered(chainId, token))
                .toList();
    }

    private static Agent.Registered registered(long chainId, List<Row> rows) {
        Row first = rows.get(0);
        String name = first.getString("name");
        List<Binding> bindings = rows.stream().map(Registrations::binding).toList();
        return new Agent.Registered(
                chainId,
                Columns.whole(first, "token_id"),
                Sql.address(first, "owner"),
                bindings.stream()
                        .filter(Binding::isInForce)
                        .map(Binding::wallet)
                        .distinct()
                        .toList(),
                name == null ? null : new Untrusted("erc8004.registration.name", name),
                first.getString("slug"),
                bindings);
    }

    private static Binding binding(Row row) {
        return new Binding(
                Columns.constant(row, "role", Binding.Role.class),
                Sql.address(row, "wallet"),
                row.getLong("from_position"),
                row.getLong("active_from"),
                row.getLong("until_position"));
    }
}

package dev.counterfoil.indexer.registry;

import dev.counterfoil.index.Binding;
import dev.counterfoil.index.Columns;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Registrations and bindings, derived afresh from each token's stored events. Following, backfill and reorgs all change
 * only the events, so they cannot come to different results.
 */
final class Derivation {
    /** Past this many changed references, readers are told to forget all. */
    private static final int MOST_ANNOUNCED = 50;

    private record Registration(
            BigInteger tokenId, Lineage lineage, @Nullable String name) {
        @Nullable
        String slug() {
            return name == null ? null : Slug.of(name).orElse(null);
        }
    }

    private record Bound(BigInteger tokenId, Binding binding) {}

    private Derivation() {}

    static void redo(Commit commit, Collection<BigInteger> tokenIds) {
        if (tokenIds.isEmpty()) {
            return;
        }
        Set<String> changed = new HashSet<>(references(commit, tokenIds));
        commit.run(commit.sql("delete from chain.registration where chain_id = $1 and token_id = any($2)")
                .with(tokenIds));
        insert(commit, derive(commit, tokenIds));
        changed.addAll(references(commit, tokenIds));
        (changed.size() > MOST_ANNOUNCED ? Set.of(Topics.ANY) : changed)
                .forEach(reference -> commit.changed(Topics.REGISTRY, reference));
    }

    /** Every text that names one of these registrations. */
    private static List<String> references(Commit commit, Collection<BigInteger> tokenIds) {
        return commit.list(commit.sql("""
                        select reference from chain.registration, unnest(array[token_id::text, slug]) reference
                        where chain_id = $1 and token_id = any($2) and reference is not null
                        union all
                        select '0x' || encode(wallet, 'hex') from chain.binding
                        where chain_id = $1 and token_id = any($2) and until_position is null""").with(tokenIds), row -> row.getString(0));
    }

    private static List<Registration> derive(Commit commit, Collection<BigInteger> tokenIds) {
        Map<BigInteger, String> names = names(commit, tokenIds);
        Sql events = commit.sql("""
                select block, log_index, tx_hash, token_id, kind, actor, address from chain.registry_event
                where chain_id = $1 and token_id = any($2) order by token_id, block, log_index""").with(tokenIds);
        return commit.list(events, Derivation::event).stream()
                .collect(Collectors.groupingBy(RegistryEvent::tokenId))
                .values()
                .stream()
                .map(Lineage::of)
                .flatMap(Optional::stream)
                .map(lineage -> new Registration(
                        lineage.mint().tokenId(),
                        lineage,
                        names.get(lineage.mint().tokenId())))
                .toList();
    }

    private static Map<BigInteger, String> names(Commit commit, Collection<BigInteger> tokenIds) {
        Sql uris = commit.sql("""
                select id, value from unnest($2::numeric[]) id cross join lateral (
                    select value from chain.registry_event
                    where chain_id = $1 and token_id = id and kind in ('registered', 'uri_updated')
                    order by block desc, log_index desc limit 1) newest
                where length(value) <= $3""").with(tokenIds, InlineDocument.LARGEST);
        Map<BigInteger, String> names = new HashMap<>();
        for (Row row : commit.list(uris, row -> row)) {
            InlineDocument.name(Sql.bytes(row, "value")).ifPresent(name -> names.put(Columns.whole(row, "id"), name));
        }
        return names;
    }

    private static void insert(Commit commit, List<Registration> registrations) {
        commit.run(commit.sql("""
                        insert into chain.registration (chain_id, token_id, block, owner, name, slug)
                        select $1, * from unnest($2::numeric[], $3::bigint[], $4::bytea[], $5::text[], $6::text[])""")
                .column(registrations, Registration::tokenId)
                .column(registrations, each -> each.lineage().mint().block())
                .column(registrations, each -> each.lineage().owner())
                .column(registrations, Registration::name)
                .column(registrations, Registration::slug));
        List<Bound> bound = registrations.stream()
                .flatMap(each -> each.lineage().bindings().stream().map(binding -> new Bound(each.tokenId(), binding)))
                .toList();
        commit.run(commit.sql("""
                        insert into chain.binding
                            (chain_id, token_id, role, wallet, from_position, active_from, until_position)
                        select $1, * from unnest(
                            $2::numeric[], $3::text[], $4::bytea[], $5::bigint[], $6::bigint[], $7::bigint[])""")
                .column(bound, Bound::tokenId)
                .column(bound, each -> each.binding().role())
                .column(bound, each -> each.binding().wallet())
                .column(bound, each -> each.binding().from())
                .column(bound, each -> each.binding().activeFrom())
                .column(bound, each -> each.binding().until()));
    }

    private static RegistryEvent event(Row row) {
        return new RegistryEvent(
                row.getLong("block"),
                row.getInteger("log_index"),
                Sql.word(row, "tx_hash"),
                Columns.whole(row, "token_id"),
                Columns.constant(row, "kind", RegistryEvent.Kind.class),
                Sql.nullable(row, "actor", Sql::address),
                Sql.nullable(row, "address", Sql::address));
    }
}

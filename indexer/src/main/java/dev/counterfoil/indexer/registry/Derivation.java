package dev.counterfoil.indexer.registry;

import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.Binding;
import dev.counterfoil.index.Columns;
import dev.counterfoil.index.Topics;
import dev.counterfoil.indexer.store.Commit;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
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

    /** An event, with what it says of the URI if it sets one. */
    private record Stored(
            RegistryEvent event,
            @Nullable Bytes32 uriHash,
            @Nullable String name) {
        boolean setsUri() {
            return event.kind() == RegistryEvent.Kind.REGISTERED || event.kind() == RegistryEvent.Kind.URI_UPDATED;
        }
    }

    private record Registration(Lineage lineage, @Nullable Stored uri) {
        BigInteger tokenId() {
            return lineage.mint().tokenId();
        }

        @Nullable
        Object ofUri(Sql.Column<Stored> column) {
            return uri == null ? null : column.of(uri);
        }

        @Nullable
        String slug() {
            String name = uri == null ? null : uri.name();
            return name == null ? null : Slug.of(name).orElse(null);
        }
    }

    private record Bound(BigInteger tokenId, Binding binding) {}

    private Derivation() {}

    /**
     * Derives again what these new events can have changed. Metadata matters only as a holder's first act, so an agent
     * that writes some in every block does not have its whole past read each time.
     */
    static void after(Commit commit, List<RegistryEvent> events) {
        Set<BigInteger> touched = events.stream()
                .filter(event -> event.kind() != RegistryEvent.Kind.METADATA_SET)
                .map(RegistryEvent::tokenId)
                .collect(Collectors.toCollection(HashSet::new));
        List<RegistryEvent> metadata = events.stream()
                .filter(event -> !touched.contains(event.tokenId()))
                .toList();
        if (!metadata.isEmpty()) {
            touched.addAll(commit.list(
                    commit.sql("""
                                    select distinct b.token_id
                                    from unnest($2::numeric[], $3::bigint[]) written(token_id, position)
                                    join chain.binding b on b.chain_id = $1 and b.token_id = written.token_id
                                    where role = 'owner' and position > from_position
                                      and position < least(active_from, until_position, position + 1)""").column(metadata, RegistryEvent::tokenId).column(metadata, RegistryEvent::position),
                    row -> Columns.whole(row, "token_id")));
        }
        redo(commit, touched);
    }

    static void redo(Commit commit, Collection<BigInteger> tokenIds) {
        if (tokenIds.isEmpty()) {
            return;
        }
        boolean few = tokenIds.size() <= MOST_ANNOUNCED;
        Set<String> changed = new HashSet<>(few ? references(commit, tokenIds) : List.of());
        commit.run(commit.sql("""
                        with bindings as (delete from chain.binding where chain_id = $1 and token_id = any($2))
                        delete from chain.registration where chain_id = $1 and token_id = any($2)""").with(tokenIds));
        insert(commit, derive(commit, tokenIds));
        changed.addAll(few ? references(commit, tokenIds) : List.of());
        (few && changed.size() <= MOST_ANNOUNCED ? changed : Set.of(Topics.ANY))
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
        Sql events = commit.sql("""
                        select block, log_index, tx_hash, token_id, kind, actor, address, uri_hash, name
                        from chain.registry_event
                        where chain_id = $1 and token_id = any($2) order by token_id, block, log_index""").with(tokenIds);
        Map<BigInteger, List<Stored>> byToken = new LinkedHashMap<>();
        for (Row row : commit.list(events, each -> each)) {
            var stored = new Stored(event(row), Sql.nullable(row, "uri_hash", Sql::word), row.getString("name"));
            byToken.computeIfAbsent(stored.event().tokenId(), first -> new ArrayList<>())
                    .add(stored);
        }
        return byToken.values().stream()
                .map(Derivation::registration)
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Registration> registration(List<Stored> events) {
        Stored uri = events.stream()
                .filter(Stored::setsUri)
                .reduce((earlier, later) -> later)
                .orElse(null);
        return Lineage.of(events.stream().map(Stored::event).toList()).map(lineage -> new Registration(lineage, uri));
    }

    private static void insert(Commit commit, List<Registration> registrations) {
        commit.run(commit.sql("""
                        insert into chain.registration
                            (chain_id, token_id, block, owner, uri_block, uri_log_index, uri_hash, name, slug)
                        select $1, * from unnest($2::numeric[], $3::bigint[], $4::bytea[], $5::bigint[], $6::int[],
                                                 $7::bytea[], $8::text[], $9::text[])""")
                .column(registrations, Registration::tokenId)
                .column(registrations, each -> each.lineage().mint().block())
                .column(registrations, each -> each.lineage().owner())
                .column(registrations, each -> each.ofUri(uri -> uri.event().block()))
                .column(registrations, each -> each.ofUri(uri -> uri.event().logIndex()))
                .column(registrations, each -> each.ofUri(Stored::uriHash))
                .column(registrations, each -> each.ofUri(Stored::name))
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

package dev.counterfoil.indexer.records;

import static dev.counterfoil.platform.database.Session.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.record.Endpoint;
import dev.counterfoil.core.record.Reading;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Hashes;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.outbound.Outbound;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The readings of a batch of documents, one for each distinct content. Their endpoints join the round with them. */
final class Contents {
    private static final String FORGET = """
            with unused as (
                delete from finding.content c
                where hash = any($1) and not exists (select from finding.probe where content_hash = c.hash)
                returning hash),
            unlisted as (delete from finding.listing where content_hash in (table unused) returning endpoint_hash, kind)
            delete from finding.probe p
            where (hash, kind) in (table unlisted)
              and not exists (select from finding.listing
                              where endpoint_hash = p.hash and kind = p.kind and content_hash not in (table unused))""";

    private final Map<Bytes32, Reading> readings = new HashMap<>();

    private record Listed(Bytes32 content, Endpoint endpoint) {
        byte[] uri() {
            return endpoint.url().toString().getBytes(UTF_8);
        }

        byte[] hash() {
            return Hashes.keccak256(uri());
        }
    }

    Bytes32 add(byte[] document) {
        Bytes32 hash = Bytes32.of(Hashes.keccak256(document));
        readings.computeIfAbsent(hash, unread -> Reading.of(document));
        return hash;
    }

    void store(SqlClient transaction) {
        if (readings.isEmpty()) {
            return;
        }
        List<Listed> listed = readings.entrySet().stream()
                .flatMap(read ->
                        read.getValue().endpoints().stream().map(endpoint -> new Listed(read.getKey(), endpoint)))
                .toList();
        Sql contents = Sql.of(
                        "insert into finding.content select * from unnest($1::bytea[], $2::bytea[]) on conflict do nothing")
                .column(readings.entrySet(), Map.Entry::getKey)
                .column(readings.entrySet(), read -> Json.write(read.getValue().file()));
        Sql listings = Sql.of("""
                        insert into finding.listing
                        select * from unnest($1::bytea[], $2::integer[], $3::text[], $4::bytea[]) on conflict do nothing""")
                .column(listed, Listed::content)
                .column(listed, each -> each.endpoint().position())
                .column(listed, each -> each.endpoint().kind())
                .column(listed, Listed::hash);
        Sql endpoints = Sql.of("""
                        insert into finding.probe (hash, kind, uri, host, due_at)
                        select *, 'epoch' from unnest($1::bytea[], $2::text[], $3::bytea[], $4::text[]) on conflict do nothing""")
                .column(listed, Listed::hash)
                .column(listed, each -> each.endpoint().kind())
                .column(listed, Listed::uri)
                .column(listed, each -> Outbound.host(each.endpoint().url()));
        await(Sql.together(List.of(contents, listings, endpoints)).run(transaction));
    }

    /** Drops those of these contents that no URI shows any more, and the endpoints that only they listed. */
    static void forget(SqlClient transaction, Collection<Bytes32> hashes) {
        if (!hashes.isEmpty()) {
            await(Sql.of(FORGET).with(hashes).run(transaction));
        }
    }
}

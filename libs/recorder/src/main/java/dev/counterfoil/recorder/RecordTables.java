package dev.counterfoil.recorder;

import dev.counterfoil.platform.database.Sql;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** How one writer's records are laid out in Postgres. */
final class RecordTables {
    private final String writer;
    private final String insertRecords;

    RecordTables(String writer) {
        this.writer = writer;
        this.insertRecords = """
                insert into ledger.WRITER_record (writer, id, operator_id, kind, version, subject, tag, body)
                select 'WRITER', unnest($1::uuid[]), unnest($2::bigint[]), unnest($3::text[]), unnest($4::int[]),
                       unnest($5::text[]), unnest($6::text[]), unnest($7::bytea[])
                """.replace("WRITER", writer);
    }

    /** One statement for the records, the parts that are not stored yet, one inbox row and the other writes. */
    Sql inserting(List<Entry> entries, List<Sql> alongside) {
        // Sorted, so that two commits storing the same parts cannot deadlock.
        Set<Part> parts = new TreeSet<>(Comparator.comparing(Part::digest, Arrays::compare));
        var ids = ByteBuffer.allocate(16 * entries.size());
        var digests = ByteBuffer.allocate(32 * entries.size());
        for (Entry entry : entries) {
            ids.putLong(entry.id.getMostSignificantBits()).putLong(entry.id.getLeastSignificantBits());
            digests.put(entry.digest);
            for (Part part : entry.parts) {
                if (!part.stored()) {
                    parts.add(part);
                }
            }
        }
        List<Sql> writes = new ArrayList<>(alongside);
        if (!parts.isEmpty()) {
            writes.add(Sql.of(
                            "insert into ledger.part select unnest($1::bytea[]), unnest($2::bytea[]) on conflict do nothing")
                    .column(parts, Part::digest)
                    .column(parts, Part::body));
        }
        writes.add(Sql.of(insertRecords)
                .column(entries, entry -> entry.id)
                .column(entries, entry -> entry.filing.operator())
                .column(entries, entry -> entry.kind.name())
                .column(entries, entry -> entry.kind.version())
                .column(entries, entry -> entry.filing.subject())
                .column(entries, entry -> entry.filing.tag())
                .column(entries, entry -> entry.body));
        writes.add(Sql.of("insert into ledger.inbox (writer, ids, digests) values ($1, $2, $3)")
                .with(writer, ids.array(), digests.array()));
        return Sql.together(writes);
    }
}

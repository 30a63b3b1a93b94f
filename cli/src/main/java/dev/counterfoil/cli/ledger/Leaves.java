package dev.counterfoil.cli.ledger;

import dev.counterfoil.core.log.Merkle;
import dev.counterfoil.core.log.Unproven;
import dev.counterfoil.core.value.Bytes32;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** The log's entries in order, as the database files them. That filing is only a guide to which record to hash. */
final class Leaves {
    private static final String PAGE = """
            select r.first_index, r.prints, b.size, i.writer, i.ids, i.digests
            from (select * from log.run where first_index > ? and span && int8range(?, ?) order by first_index limit 16) r
            cross join unnest(inbox_ids, sizes) with ordinality b(inbox_id, size, n)
            left join lateral (select * from ledger.inbox where id = b.inbox_id offset 0) i on true
            order by r.first_index, b.n""";

    private final Connection database;
    private final long fromMillis;
    private final long untilMillis;
    private long lastRun = -1;

    /**
     * One entry.
     *
     * @param asNumbered whether its digest still has the print that was taken when it entered the tree
     */
    record Leaf(long index, UUID id, String writer, Bytes32 digest, boolean asNumbered) {
        String name() {
            return "record " + id + " (entry " + index + ")";
        }
    }

    /** At least those of the records made between two times. */
    Leaves(Connection database, long fromMillis, long untilMillis) {
        this.database = database;
        this.fromMillis = fromMillis;
        this.untilMillis = untilMillis;
    }

    /** Some thousands, or none at the end. */
    List<Leaf> next() throws SQLException {
        List<Leaf> leaves = new ArrayList<>();
        try (var query = database.prepareStatement(PAGE)) {
            query.setLong(1, lastRun);
            query.setLong(2, fromMillis);
            query.setLong(3, untilMillis);
            ResultSet rows = query.executeQuery();
            for (int offset = 0; rows.next(); offset += rows.getInt("size")) {
                if (rows.getLong("first_index") != lastRun) {
                    lastRun = rows.getLong("first_index");
                    offset = 0;
                }
                if (!read(rows, offset, leaves)) {
                    throw new Unproven("entry %d is missing: its row of ledger.inbox was removed or cut"
                            .formatted(lastRun + offset));
                }
            }
        }
        return leaves;
    }

    private boolean read(ResultSet row, int offset, List<Leaf> into) throws SQLException {
        byte[] packed = row.getBytes("digests");
        byte[] prints = row.getBytes("prints");
        int size = row.getInt("size");
        if (packed == null || packed.length != size * Merkle.HASH || prints.length < 2 * (offset + size)) {
            return false;
        }
        var ids = ByteBuffer.wrap(row.getBytes("ids"));
        int at = offset;
        for (byte[] digest : Merkle.split(packed)) {
            boolean asNumbered = Arrays.equals(digest, 0, 2, prints, 2 * at, 2 * at + 2);
            into.add(new Leaf(
                    lastRun + at++,
                    new UUID(ids.getLong(), ids.getLong()),
                    row.getString("writer"),
                    Bytes32.of(digest),
                    asNumbered));
        }
        return true;
    }
}

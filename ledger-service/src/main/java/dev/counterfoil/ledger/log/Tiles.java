package dev.counterfoil.ledger.log;

import dev.counterfoil.core.log.Merkle;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.log.Tile;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import io.vertx.core.buffer.Buffer;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Reads the tree's entries and hashes, and finds a record's place among them. Calls block. */
@Singleton
class Tiles {
    /** Each inbox row of the chosen runs, with the index of its first entry. */
    private static final String BATCHES = """
            select inbox_id, size, first_index + sum(size) over (partition by first_index order by n) - size start
            from log.run, unnest(inbox_ids, sizes) with ordinality batch(inbox_id, size, n)""";

    private static final String ENTRIES = """
            select string_agg((
                select substr(digests, (greatest($1 - start, 0) * 32 + 1)::int, (($2 - greatest($1, start)) * 32)::int)
                from ledger.inbox where id = inbox_id), '' order by start) digests
            from (%s where first_index < $2
                       and first_index >= (select max(first_index) from log.run where first_index <= $1)) batches
            where start < $2 and start + size > $1""".formatted(BATCHES);

    /** Ids are stored end to end, so a match counts only where one begins. */
    private static final String PLACE = """
            select start + (at - 1) / 16 from (%s where span @> $1::bigint) batches,
                lateral (select position($2::bytea in ids) at from ledger.inbox where id = inbox_id offset 0) found
            where at %% 16 = 1 limit 1""".formatted(BATCHES);

    private final Pool pool;

    Tiles(Pool pool) {
        this.pool = pool;
    }

    List<byte[]> entries(Tile tile) {
        return read(tile, Sql.of(ENTRIES).with(tile.first(), tile.first() + tile.width()));
    }

    List<byte[]> hashes(Tile tile) {
        return tile.level() == 0
                ? entries(tile).stream().map(Merkle::leaf).toList()
                : read(
                        tile,
                        Sql.of("select substr(hashes, 1, $3) from log.tile where level = $1 and index = $2")
                                .with(tile.level(), tile.index(), tile.width() * Merkle.HASH));
    }

    /** Empty until the record has been numbered. */
    Optional<Long> indexOf(UUID id) {
        byte[] bytes = ByteBuffer.allocate(16)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .array();
        return Session.await(
                Sql.of(PLACE).with(RecordIds.time(id).toEpochMilli(), bytes).first(pool, row -> row.getLong(0)));
    }

    private List<byte[]> read(Tile tile, Sql query) {
        byte[] packed = Session.await(query.first(pool, row -> {
                    Buffer found = row.getDelegate().getBuffer(0);
                    return found == null ? new byte[0] : found.getBytes();
                }))
                .orElse(new byte[0]);
        if (packed.length != tile.width() * Merkle.HASH) {
            throw Refusal.damaged("the database lacks part of tile " + tile.path());
        }
        return Merkle.split(packed);
    }
}

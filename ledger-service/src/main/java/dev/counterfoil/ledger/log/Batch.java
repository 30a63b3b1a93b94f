package dev.counterfoil.ledger.log;

import dev.counterfoil.core.log.Merkle;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One row of the inbox: the records of one commit, which are numbered together. */
final class Batch {
    private static final int ID = 16;

    private final long inboxId;
    private final byte[] ids;
    private final byte[] digests;

    Batch(Row row) {
        this.inboxId = row.getLong("id");
        this.ids = Sql.bytes(row, "ids");
        this.digests = Sql.bytes(row, "digests");
    }

    long inboxId() {
        return inboxId;
    }

    int size() {
        return ids.length / ID;
    }

    List<byte[]> entries() {
        return Merkle.split(digests);
    }

    /** The millisecond in each record's id. */
    LongStream times() {
        var buffer = ByteBuffer.wrap(ids);
        return IntStream.range(0, size()).mapToLong(i -> buffer.getLong(i * ID) >>> 16);
    }
}

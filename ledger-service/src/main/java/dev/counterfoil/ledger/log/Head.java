package dev.counterfoil.ledger.log;

import dev.counterfoil.core.log.Checkpoint;
import dev.counterfoil.core.log.Note;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.SqlClient;
import org.jspecify.annotations.Nullable;

/**
 * The tree as the database has it.
 *
 * @param origin null before the first checkpoint
 * @param published null until one has been published under this origin
 */
record Head(
        @Nullable String origin,
        long size,
        Bytes32 root,
        @Nullable Note published) {
    static Head read(SqlClient client) {
        return Session.await(Sql.of("select origin, size, root, note from log.head")
                .one(
                        client,
                        row -> new Head(
                                row.getString("origin"),
                                row.getLong("size"),
                                Sql.word(row, "root"),
                                row.getString("note") == null ? null : new Note(row.getString("note")))));
    }

    /** Nothing beyond this is shown to anyone. */
    long publishedSize() {
        return published == null ? 0 : Checkpoint.unchecked(published).size();
    }
}

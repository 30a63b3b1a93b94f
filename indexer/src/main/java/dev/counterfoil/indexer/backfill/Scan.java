package dev.counterfoil.indexer.backfill;

import dev.counterfoil.index.Columns;
import dev.counterfoil.index.Scope;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import java.time.Instant;

/** Wallets that began to be tracked together, and how far back they have been read once and twice. */
public record Scan(long id, Scope scope, long fromBlock, Instant since, boolean complete, long confirmedFrom) {
    public static Scan of(Row row) {
        return new Scan(
                row.getLong("id"),
                Columns.constant(row, "scope", Scope.class),
                row.getLong("from_block"),
                Sql.time(row, "covered_since"),
                row.getBoolean("complete"),
                row.getLong("confirmed_from"));
    }
}

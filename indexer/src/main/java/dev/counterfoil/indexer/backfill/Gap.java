package dev.counterfoil.indexer.backfill;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Columns;
import dev.counterfoil.index.Scope;
import dev.counterfoil.platform.database.Sql;
import io.vertx.mutiny.sqlclient.Row;
import java.time.Instant;

/** A wallet whose past below {@code fromBlock} is still wanted. */
record Gap(Scope scope, Address wallet, long fromBlock, Instant since, boolean complete) {
    static Gap of(Row row) {
        return new Gap(
                Columns.constant(row, "scope", Scope.class),
                Sql.address(row, "wallet"),
                row.getLong("from_block"),
                Sql.time(row, "covered_since"),
                row.getBoolean("complete"));
    }
}

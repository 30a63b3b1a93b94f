package dev.counterfoil.bench;

import dev.counterfoil.testkit.postgres.TestPostgres;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.postgresql.PGConnection;

/** The least that Postgres needs to store the indexer's rows in tables like its own, indexes included. */
record BulkInsert(Duration byCopy, Duration byInsert) {
    /** The rows are ready beforehand, and go in one transaction, so nothing is decoded or derived on the clock. */
    static BulkInsert of(TestPostgres postgres, List<String> tables) throws SQLException, IOException {
        Duration byCopy = Duration.ZERO;
        Duration byInsert = Duration.ZERO;
        try (var connection = postgres.connect();
                var sql = connection.createStatement()) {
            var copies = connection.unwrap(PGConnection.class).getCopyAPI();
            for (String table : tables) {
                String columns = postgres.sql("""
                        select string_agg(quote_ident(attname), ', ' order by attnum) from pg_attribute
                        where attrelid = ?::regclass and attnum > 0 and attgenerated = ''""", table).get(0);
                var rows = new ByteArrayOutputStream();
                copies.copyOut("copy %s (%s) to stdout (format binary)".formatted(table, columns), rows);
                var ready = new ByteArrayInputStream(rows.toByteArray());
                sql.execute(
                        "create table copied (like %s including all); create table inserted (like %1$s including all); checkpoint"
                                .formatted(table));

                Instant started = Instant.now();
                copies.copyIn("copy copied (%s) from stdin (format binary)".formatted(columns), ready);
                Instant copied = Instant.now();
                sql.execute("insert into inserted (%s) select %1$s from %s".formatted(columns, table));
                byInsert = byInsert.plus(Duration.between(copied, Instant.now()));
                byCopy = byCopy.plus(Duration.between(started, copied));
                sql.execute("drop table copied, inserted");
            }
        }
        return new BulkInsert(byCopy, byInsert);
    }
}

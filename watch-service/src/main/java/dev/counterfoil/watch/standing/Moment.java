package dev.counterfoil.watch.standing;

import static dev.counterfoil.platform.database.Session.await;

import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import io.vertx.mutiny.sqlclient.SqlConnection;
import java.util.function.Function;

/** Several reads that all see the database at one moment. */
public final class Moment {
    /** A plan kept from when the tables were empty would go on to scan them whole. */
    private static final String BEGIN = """
            begin isolation level repeatable read read only;
            set local plan_cache_mode = force_custom_plan; set local jit = off""";

    private Moment() {}

    /** Blocks. The reader must take no other connection, or enough of them at once would empty the pool. */
    public static <T> T read(Pool pool, Function<SqlClient, T> reader) {
        SqlConnection connection = await(pool.getConnection());
        try {
            await(connection.query(BEGIN).execute());
            return reader.apply(connection);
        } finally {
            await(connection.query("rollback").execute().eventually(connection::close));
        }
    }
}

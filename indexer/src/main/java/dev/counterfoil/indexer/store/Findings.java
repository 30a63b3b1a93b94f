package dev.counterfoil.indexer.store;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.function.Function;

/** Transactions on what the indexer has found out, of which one of each name runs at a time, over all replicas. */
public final class Findings {
    /** Planned for each run, since these tables go from empty to hundreds of thousands of rows within seconds. */
    private static final String LOCK = """
            select pg_advisory_xact_lock(hashtextextended($1, 0)),
                   set_config('plan_cache_mode', 'force_custom_plan', true), set_config('jit', 'off', true)""";

    private Findings() {}

    /** For a transaction that someone else began. */
    public static Uni<?> lock(SqlClient transaction, String name) {
        return Sql.of(LOCK).with(name).run(transaction);
    }

    /** Blocks until the work, which may block too, is committed. */
    public static <T> T locked(Pool pool, String name, Function<SqlClient, T> work) {
        return await(Sql.transaction(pool, transaction -> lock(transaction, name)
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .map(locked -> work.apply(transaction))));
    }
}

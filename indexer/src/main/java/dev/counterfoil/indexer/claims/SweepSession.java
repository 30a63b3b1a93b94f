package dev.counterfoil.indexer.claims;

import dev.counterfoil.platform.database.DatabaseConfig;
import dev.counterfoil.platform.database.Session;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/**
 * The sweep's own connection, made again when it is lost. It holds the lanes' locks, and unlike the pool's it plans each
 * statement afresh, which matters while a backfill makes the tables grow a thousandfold.
 */
@Singleton
class SweepSession {
    private final Vertx vertx;
    private final String url;
    private @Nullable Session session;

    SweepSession(Vertx vertx, DatabaseConfig database) {
        this.vertx = vertx;
        this.url = database.url();
    }

    /** May block. */
    synchronized Session get() {
        if (session == null || session.isLost()) {
            close();
            session = Session.connect(vertx, url);
        }
        return session;
    }

    SqlClient client() {
        return get().connection();
    }

    @PreDestroy
    synchronized void close() {
        if (session != null) {
            session.close();
        }
    }
}

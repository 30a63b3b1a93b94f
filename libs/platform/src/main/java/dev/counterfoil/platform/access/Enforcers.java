package dev.counterfoil.platform.access;

import dev.counterfoil.core.access.Secret;
import dev.counterfoil.platform.database.LiveCache;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.UUID;

/**
 * How the proxy and the signer prove themselves to the next service, whose caller is still the agent. Each process
 * makes up a secret and stores its hash, which only their database roles may do, so there is nothing to configure.
 */
@Singleton
public class Enforcers {
    public static final String HEADER = "Counterfoil-Enforcer";

    private final Pool pool;
    private final Secret own = new Secret("cf_enforcer_" + UUID.randomUUID() + UUID.randomUUID());
    private final LiveCache<Secret, Secret> stored;
    private final LiveCache<Secret, Boolean> known;

    Enforcers(Pool pool, Notifications notifications) {
        this.pool = pool;
        this.stored = new LiveCache<>(notifications, 1, this::store);
        this.known = new LiveCache<>(notifications, 10_000, this::lookUp);
    }

    /** This process's value for {@link #HEADER}. */
    public Uni<Secret> proof() {
        return stored.get(own);
    }

    /** Fails unless an enforcer sent the request. The field is the one that only it may set. */
    public Uni<?> require(RoutingContext http, String field) {
        return known.get(new Secret(Objects.requireNonNullElse(http.request().getHeader(HEADER), "")))
                .onFailure(NoSuchElementException.class)
                .transform(unknown ->
                        Code.FORBIDDEN.because(field + ": only the proxy and the signer may set this; leave it out"));
    }

    private Uni<Secret> store(Secret secret) {
        return Sql.of("insert into access.enforcer (hash) values ($1) on conflict do nothing")
                .with(secret.hash())
                .run(pool)
                .replaceWith(secret);
    }

    private Uni<Boolean> lookUp(Secret secret) {
        return Sql.of("select from access.enforcer where hash = $1")
                .with(secret.hash())
                .one(pool, row -> true);
    }
}

package dev.counterfoil.platform.access;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.access.Secret;
import dev.counterfoil.platform.database.LiveCache;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.inject.Singleton;
import java.util.Locale;
import java.util.UUID;

/** Tells who sent a request. A token that is wrong or revoked is refused, never taken as anonymous. */
@Singleton
public class Access {
    /** Notified with a token's id when it is revoked. */
    public static final String REVOKED = "token";

    /** Notified with an agent's id, on any change to the agent or its wallets. */
    public static final String AGENT_CHANGED = "agent";

    private static final String BEARER = "Bearer ";

    private final Pool pool;
    private final AnonymousLimit anonymous;
    private final LiveCache<Secret, Caller> callers;

    Access(Pool pool, Notifications notifications, AnonymousLimit anonymous) {
        this.pool = pool;
        this.anonymous = anonymous;
        this.callers = new LiveCache<>(notifications, 200_000, this::lookUp);
        notifications.on(REVOKED, id -> {
            UUID revoked = UUID.fromString(id);
            callers.dropIf((secret, caller) -> revoked.equals(caller.tokenId()));
        });
    }

    public Uni<Caller> identify(HttpServerRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (header == null) {
            return anonymous.admit(anonymous.clientOf(request));
        }
        if (!header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return Uni.createFrom().failure(Code.UNAUTHENTICATED.because("Authorization: send Bearer TOKEN"));
        }
        return holder(new Secret(header.substring(BEARER.length()).strip()));
    }

    public Uni<Caller> holder(Secret token) {
        return callers.get(token);
    }

    /** For what anyone may read in bulk: no limit applies, and a token is needed only if anonymous access is off. */
    public Uni<Caller> admitReader(HttpServerRequest request) {
        return anonymous.enabled() ? Uni.createFrom().item(Caller.ANONYMOUS) : identify(request);
    }

    private Uni<Caller> lookUp(Secret secret) {
        return Sql.of("select id, role, operator_id, agent_id from access.token where hash = $1 and revoked_at is null")
                .with(secret.hash())
                .first(pool, Access::caller)
                .map(found -> found.orElseThrow(
                        () -> Code.UNAUTHENTICATED.because("Authorization: this token is unknown or was revoked")));
    }

    private static Caller caller(Row row) {
        return new Caller(
                row.getUUID("id"),
                Role.valueOf(row.getString("role").toUpperCase(Locale.ROOT)),
                row.getLong("operator_id"),
                row.getLong("agent_id"));
    }
}

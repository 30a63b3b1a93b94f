package dev.counterfoil.pass.show;

import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.pass.Ground;
import dev.counterfoil.core.pass.Revocations;
import dev.counterfoil.core.signing.Jws;
import dev.counterfoil.core.signing.SigningKey;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.index.Columns;
import dev.counterfoil.pass.PassConfig;
import dev.counterfoil.pass.keys.Keys;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Params;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseHeader;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/**
 * Signed revocation lists. The public one leaves out unpublished Passes, since even an entry's time could tell which
 * wallet is enrolled. Lists can be long, so they are made on a worker thread.
 */
@Path("/api/pass/revocations")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Pass")
public class RevocationsResource {
    private static final String LISTED = """
            select jti, revoked_at, reason from pass.issued
            where revoked_at is not null and expires_at > $1 and ((published and $2) or sub = any($3)) order by jti""";

    private final Pool pool;
    private final Keys keys;
    private final String issuer;
    private final List<Long> chains;
    private @Nullable Made lastPublic;

    /** A list as the API shows it. Only {@code jws} is signed, and it is null in shadow. */
    @RegisterForReflection
    record RevocationList(
            String issuer,
            Instant issuedAt,
            Instant checkedAt,
            List<RevokedPass> revoked,
            @Nullable String jws) {}

    @RegisterForReflection
    record RevokedPass(UUID jti, Instant at, Ground.Reason reason) {}

    /** The public list stays the same for as long as this does. */
    private record Version(Instant checkedAt, long revoked) {}

    private record Made(Version version, RevocationList list) {}

    RevocationsResource(Pool pool, Keys keys, PassConfig config, Chains chains) {
        this.pool = pool;
        this.keys = keys;
        this.issuer = config.issuer();
        this.chains = chains.all().stream().map(chain -> chain.profile().id()).toList();
    }

    @GET
    @ResponseHeader(name = "Cache-Control", value = "no-store")
    @Operation(
            summary = "The revoked Passes that would still be live: all public ones and your own, or those of one sub")
    public RevocationList revocations(@Context RoutingContext http, @RestQuery @Nullable String sub) {
        String only = Params.optional("sub", sub, RevocationsResource::sub);
        Caller caller = Caller.of(http);
        SigningKey key = keys.forSigning();
        Version version = version();
        if (only != null) {
            // A private sub cannot be guessed, so whoever has it was given the Pass. An unknown one gets an empty list.
            return make(key, version, false, List.of(only));
        }
        return caller.operatorId() == null ? publicList(key, version) : make(key, version, true, own(caller));
    }

    private static String sub(String text) {
        if (!text.matches("[\\w:/-]{1,200}")) {
            throw new InvalidInput("expected the sub of a Pass");
        }
        return text;
    }

    private Version version() {
        return Session.await(Sql.of("""
                        select min(coalesce(checked_at, 'epoch')) checked_at,
                               (select count(*) from pass.issued where revoked_at is not null and published) revoked
                        from unnest($1::bigint[]) followed(chain_id) left join pass.cursor using (chain_id)""")
                .with(chains)
                .one(pool, row -> new Version(Sql.time(row, "checked_at"), row.getLong("revoked"))));
    }

    private List<String> own(Caller caller) {
        return Session.await(
                Sql.of("""
                        select sub from pass.enrolment join gate.agent a on a.id = agent_id
                        where operator_id = $1 and a.id = coalesce($2, a.id) order by sub""").with(caller.operatorId(), caller.agentId()).list(pool, row -> row.getString("sub")));
    }

    private synchronized RevocationList publicList(@Nullable SigningKey key, Version version) {
        if (lastPublic == null || !lastPublic.version().equals(version)) {
            lastPublic = new Made(version, make(key, version, true, List.of()));
        }
        return lastPublic.list();
    }

    private RevocationList make(@Nullable SigningKey key, Version version, boolean published, List<String> subs) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        List<RevokedPass> revoked = Session.await(Sql.of(LISTED)
                .with(now, published, subs)
                .list(
                        pool,
                        row -> new RevokedPass(
                                row.getUUID("jti"),
                                Sql.time(row, "revoked_at"),
                                Columns.constant(row, "reason", Ground.Reason.class))));
        var claims = new Revocations(
                issuer,
                now.getEpochSecond(),
                version.checkedAt().getEpochSecond(),
                published,
                subs,
                revoked.stream()
                        .map(each ->
                                new Revocations.Revoked(each.jti(), each.at().getEpochSecond(), each.reason()))
                        .toList());
        return new RevocationList(
                issuer,
                now,
                Instant.ofEpochSecond(claims.checkedAt()),
                revoked,
                key == null ? null : Jws.of(Revocations.TYPE, claims, key).compact());
    }
}

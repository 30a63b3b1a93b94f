package dev.counterfoil.gate.access;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.gate.records.Edit;
import dev.counterfoil.gate.records.Edits;
import dev.counterfoil.platform.access.Access;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Tokens and agent keys. To rotate one, create the new, switch to it, and revoke the old. */
@Path("/api/tokens")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Access")
public class TokensResource {
    private final Pool pool;
    private final Edits edits;
    private final Tokens tokens;

    /**
     * A request for a token.
     *
     * @param role by default {@code agent} if an agent is named, {@code operator} if an operator is, else the caller's
     * @param operator whose token it is to be; for an admin to name
     */
    public record NewToken(
            @Nullable Role role,
            @Nullable String operator,
            @Nullable String agent,
            @Nullable String label) {
        public NewToken {
            operator = operator == null ? null : Names.parse("operator", operator);
            agent = agent == null ? null : Names.parse("agent", agent);
            label = label == null ? null : Names.note("label", label);
        }

        Role roleFor(Caller caller) {
            if (role != null) {
                return role;
            } else if (agent != null) {
                return Role.AGENT;
            }
            return operator == null && caller.is(Role.ADMIN) ? Role.ADMIN : Role.OPERATOR;
        }
    }

    public record TokenView(
            UUID id,
            Role role,
            @Nullable String operator,
            @Nullable String agent,
            @Nullable String label,
            Instant createdAt,
            @Nullable Instant revokedAt) {}

    TokensResource(Pool pool, Edits edits, Tokens tokens) {
        this.pool = pool;
        this.edits = edits;
        this.tokens = tokens;
    }

    @POST
    @ResponseStatus(201)
    @Operation(summary = "Create a token or an agent key; it is shown only in this answer (admin, operator)")
    public Uni<Tokens.Issued> create(@Context RoutingContext http, NewToken request) {
        Caller caller = Caller.of(http).require(Role.ADMIN, Role.OPERATOR);
        return edits.apply(http, request, Tokens.Issued.class, transaction -> grant(transaction, caller, request)
                .chain(grant -> tokens.issue(transaction, grant)
                        .map(issued ->
                                new Edit<>(issued, "token.created", Map.of("id", issued.id(), "grant", grant), null))));
    }

    @GET
    @Operation(summary = "List tokens, without their secrets (admin, operator)")
    public Uni<Page<TokenView>> list(
            @Context RoutingContext http, @RestQuery @Nullable String cursor, @RestQuery @Nullable String limit) {
        Caller caller = Caller.of(http).require(Role.ADMIN, Role.OPERATOR);
        int size = Page.limit(limit);
        return Sql.of("""
                        select t.*, o.name operator, a.name agent from access.token t
                        left join access.operator o on o.id = t.operator_id left join gate.agent a on a.id = t.agent_id
                        where ($1::bigint is null or t.operator_id = $1) and ($2::uuid is null or t.id > $2)
                        order by t.id limit $3""")
                .with(caller.operatorId(), Params.optional("cursor", cursor, UUID::fromString), size + 1)
                .list(pool, TokensResource::view)
                .map(rows -> Page.of(rows, size, TokenView::id));
    }

    @DELETE
    @Path("/{id}")
    @Operation(summary = "Revoke a token or an agent key, on every replica at once (admin, operator)")
    public Uni<Void> revoke(@Context RoutingContext http, @RestPath String id) {
        Caller caller = Caller.of(http).require(Role.ADMIN, Role.OPERATOR);
        UUID token = Params.required("id", id, UUID::fromString);
        return edits.apply(http, token, UUID.class, transaction -> Sql.of("""
                                update access.token set revoked_at = coalesce(revoked_at, now())
                                where id = $1 and ($2::bigint is null or operator_id = $2) returning id""")
                        .with(token, caller.operatorId())
                        .first(
                                transaction,
                                row -> new Edit<>(
                                        token,
                                        "token.revoked",
                                        Map.of("id", token),
                                        new Edit.Notice(Access.REVOKED, token)))
                        .map(edit -> edit.orElseThrow(() -> Code.NOT_FOUND.because("id: you have no such token"))))
                .replaceWithVoid();
    }

    private static Uni<Tokens.Grant> grant(SqlClient transaction, Caller caller, NewToken request) {
        Role role = request.roleFor(caller);
        if ((role == Role.AGENT) != (request.agent() != null)) {
            throw new InvalidInput("an agent key names its agent, and no other token does").in("agent");
        } else if (role == Role.ADMIN) {
            caller.require(Role.ADMIN);
            if (request.operator() != null) {
                throw new InvalidInput("an admin token belongs to no operator").in("operator");
            }
            return Uni.createFrom().item(new Tokens.Grant(role, null, null, request.label()));
        } else if (caller.is(Role.ADMIN)) {
            Json.required(request.operator(), "operator");
        }
        return Sql.of("""
                        select o.id, a.id agent_id from access.operator o
                        left join gate.agent a on a.operator_id = o.id and a.name = $3
                        where ($1::bigint is null or o.id = $1) and ($2::text is null or o.name = $2)""")
                .with(caller.operatorId(), request.operator(), request.agent())
                .first(
                        transaction,
                        row -> new Tokens.Grant(role, row.getLong("id"), row.getLong("agent_id"), request.label()))
                .map(found ->
                        found.orElseThrow(() -> Code.NOT_FOUND.because("operator: you can act for no such operator")))
                .invoke(grant -> {
                    if (role == Role.AGENT && grant.agentId() == null) {
                        throw Code.NOT_FOUND.because("agent: no agent is enrolled as " + request.agent());
                    }
                });
    }

    private static TokenView view(Row row) {
        return new TokenView(
                row.getUUID("id"),
                Role.valueOf(row.getString("role").toUpperCase(Locale.ROOT)),
                row.getString("operator"),
                row.getString("agent"),
                row.getString("label"),
                Sql.time(row, "created_at"),
                Sql.nullable(row, "revoked_at", Sql::time));
    }
}

package dev.counterfoil.gate.access;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.gate.records.Edit;
import dev.counterfoil.gate.records.Edits;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.Map;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseStatus;

/** Operators: the tenants of a deployment, each seeing only its own agents, policies and records. */
@Path("/api/operators")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Access")
public class OperatorsResource {
    private final Edits edits;
    private final Tokens tokens;

    public record NewOperator(String name) {
        public NewOperator {
            name = Names.parse("name", Json.required(name, "name"));
        }
    }

    public record CreatedOperator(long id, String name, String token, UUID tokenId) {}

    OperatorsResource(Edits edits, Tokens tokens) {
        this.edits = edits;
        this.tokens = tokens;
    }

    @POST
    @ResponseStatus(201)
    @Operation(summary = "Create an operator and its first token (admin)")
    public Uni<CreatedOperator> create(@Context RoutingContext http, NewOperator request) {
        Caller.of(http).require(Role.ADMIN);
        return edits.apply(http, request, CreatedOperator.class, transaction -> insert(transaction, request.name())
                .chain(id -> tokens.issue(transaction, new Tokens.Grant(Role.OPERATOR, id, null, null))
                        .map(token -> new CreatedOperator(id, request.name(), token.token(), token.id())))
                .map(created -> new Edit<>(
                        created,
                        "operator.created",
                        Map.of("id", created.id(), "name", created.name(), "token_id", created.tokenId()),
                        null)));
    }

    private static Uni<Long> insert(SqlClient transaction, String name) {
        return Sql.of("insert into access.operator (name) values ($1) on conflict do nothing returning id")
                .with(name)
                .first(transaction, row -> row.getLong("id"))
                .map(id -> id.orElseThrow(() -> Code.CONFLICT.because(
                        "name: an operator is already called " + name + "; POST /api/tokens gives it another token")));
    }
}

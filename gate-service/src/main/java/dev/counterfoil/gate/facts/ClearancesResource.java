package dev.counterfoil.gate.facts;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.gate.records.Edit;
import dev.counterfoil.gate.records.Edits;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** An operator's notes on look-alikes. They are only appended; the newest for a payee stands. */
@Path("/api/gate/clearances")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Gate")
public class ClearancesResource {
    private final Pool pool;
    private final Edits edits;

    /**
     * A note on one payee, for all the operator's agents.
     *
     * @param cleared false takes an earlier clearance back
     */
    public record NewClearance(
            Account payee, String note, @Nullable Boolean cleared) {
        public NewClearance {
            Json.required(payee, "payee");
            Names.note("note", Json.required(note, "note"));
        }
    }

    public record Clearance(long id, Address payee, boolean cleared, String note, Instant createdAt) {}

    ClearancesResource(Pool pool, Edits edits) {
        this.pool = pool;
        this.edits = edits;
    }

    @POST
    @ResponseStatus(201)
    @Operation(summary = "Say that a look-alike payee is genuine, or take that back (operator)")
    public Uni<Clearance> append(@Context RoutingContext http, NewClearance request) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR);
        return edits.apply(http, request, Clearance.class, transaction -> Sql.of(
                        "insert into gate.clearance (operator_id, payee, cleared, note) values ($1, $2, $3, $4) returning *")
                .with(operator, request.payee().address(), !Boolean.FALSE.equals(request.cleared()), request.note())
                .one(transaction, ClearancesResource::clearance)
                .map(noted ->
                        new Edit<>(noted, "look_alike.noted", noted, new Edit.Notice(Clearances.CHANGED, operator))));
    }

    @GET
    @Operation(summary = "List your notes on look-alikes, newest first (operator, auditor)")
    public Uni<Page<Clearance>> list(
            @Context RoutingContext http, @RestQuery @Nullable String cursor, @RestQuery @Nullable String limit) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR, Role.AUDITOR);
        int size = Page.limit(limit);
        return Sql.of(
                        "select * from gate.clearance where operator_id = $1 and ($2::bigint is null or id < $2) order by id desc limit $3")
                .with(operator, Params.optional("cursor", cursor, Long::valueOf), size + 1)
                .list(pool, ClearancesResource::clearance)
                .map(rows -> Page.of(rows, size, Clearance::id));
    }

    private static Clearance clearance(Row row) {
        return new Clearance(
                row.getLong("id"),
                Sql.address(row, "payee"),
                row.getBoolean("cleared"),
                row.getString("note"),
                Sql.time(row, "created_at"));
    }
}

package dev.counterfoil.canary.alerts;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import io.quarkus.runtime.annotations.RegisterForReflection;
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
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** What became of an operator's alerts. */
@Path("/api/alerts/deliveries")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Alerts")
public class DeliveriesResource {
    private static final String OWN = """
            select * from (
                select v.*, d.name, a.summary, a.record_id,
                       case when delivered_at is not null then 'delivered' when due_at is null then 'failed' else 'pending' end state
                from alert.delivery v join alert.destination d on d.id = v.destination_id join request.alert a using (kind, event)
                where d.operator_id = $1) own
            """;

    private final Pool pool;

    /** A delivery is failed once it has been tried for three days. */
    public enum State {
        PENDING,
        DELIVERED,
        FAILED
    }

    /**
     * One alert on its way to one destination.
     *
     * @param id also its {@code webhook-id}
     */
    @RegisterForReflection
    public record Delivery(
            UUID id,
            String destination,
            String type,
            String summary,
            UUID recordId,
            State state,
            int attempts,
            @Nullable String lastError,
            Instant queuedAt,
            @Nullable Instant nextAttemptAt,
            @Nullable Instant deliveredAt) {
        static Delivery of(Row row) {
            return new Delivery(
                    row.getUUID("message_id"),
                    row.getString("name"),
                    row.getString("kind"),
                    row.getString("summary"),
                    row.getUUID("record_id"),
                    named(row.getString("state")),
                    row.getInteger("attempts"),
                    row.getString("last_error"),
                    Sql.time(row, "queued_at"),
                    Sql.nullable(row, "due_at", Sql::time),
                    Sql.nullable(row, "delivered_at", Sql::time));
        }
    }

    DeliveriesResource(Pool pool) {
        this.pool = pool;
    }

    @GET
    @Operation(summary = "List deliveries, newest first; `state` is pending, delivered or failed (operator, auditor)")
    public Uni<Page<Delivery>> list(
            @Context RoutingContext http,
            @RestQuery @Nullable String state,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {
        int size = Page.limit(limit);
        return Sql.of(OWN + "where state = coalesce($2, state) and id < $3 order by id desc limit $4")
                .with(
                        Caller.of(http).operatorAs(Role.OPERATOR, Role.AUDITOR),
                        Params.optional("state", state, DeliveriesResource::named))
                .with(
                        Objects.requireNonNullElse(Params.optional("cursor", cursor, Long::valueOf), Long.MAX_VALUE),
                        size + 1)
                .list(pool, row -> row)
                .map(rows -> Page.of(rows, size, row -> row.getLong("id")).map(Delivery::of));
    }

    @POST
    @Path("/{id}/retry")
    @Operation(summary = "Try a delivery that has not arrived again now, and for three more days (operator)")
    public Uni<Delivery> retry(@Context RoutingContext http, @RestPath String id) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR);
        UUID message = Params.required("id", id, UUID::fromString);
        return Sql.of("""
                        update alert.delivery v set due_at = now(), queued_at = now() from alert.destination d
                        where d.id = v.destination_id and d.operator_id = $1 and v.message_id = $2 and v.delivered_at is null""")
                .with(operator, message)
                .run(pool)
                .chain(() -> Sql.of(OWN + "where message_id = $2")
                        .with(operator, message)
                        .first(pool, Delivery::of))
                .map(found -> found.orElseThrow(() -> Code.NOT_FOUND.because("id: you have no such delivery")));
    }

    private static State named(String state) {
        return State.valueOf(state.toUpperCase(Locale.ROOT));
    }
}

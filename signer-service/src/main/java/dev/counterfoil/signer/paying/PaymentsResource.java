package dev.counterfoil.signer.paying;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.pay.Payment;
import dev.counterfoil.core.pay.State;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.signer.book.Book;
import dev.counterfoil.signer.gate.GateClient;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Reads payments, and approves or refuses those that wait. */
@Path("/api/pay")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Signer")
public class PaymentsResource {
    private final Pool pool;
    private final Book book;
    private final GateClient gate;

    public record Ruling(
            @Schema(required = true, description = "False refuses it")
            Boolean approve) {
        public Ruling {
            Json.required(approve, "approve");
        }
    }

    PaymentsResource(Pool pool, Book book, GateClient gate) {
        this.pool = pool;
        this.book = book;
        this.gate = gate;
    }

    @GET
    @Path("/payments")
    @Operation(summary = "List payments, newest first (operator, auditor, agent key)")
    public Uni<Page<Payment>> list(
            @Context RoutingContext http,
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String state,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {
        int size = Page.limit(limit);
        return book.list(
                        Caller.of(http).require(Role.OPERATOR, Role.AUDITOR, Role.AGENT),
                        Params.optional("agent", agent, text -> Names.parse("name", text)),
                        Params.optional("state", state, text -> Json.read(Json.write(text), State.class)),
                        Params.optional("cursor", cursor, UUID::fromString),
                        size + 1)
                .map(rows -> Page.of(rows, size, Payment::id));
    }

    @GET
    @Path("/payments/{id}")
    @Operation(summary = "A payment as it stands (operator, auditor, agent key)")
    public Uni<Payment> show(@Context RoutingContext http, @RestPath String id) {
        return book.find(
                Caller.of(http).require(Role.OPERATOR, Role.AUDITOR, Role.AGENT),
                Params.required("id", id, UUID::fromString));
    }

    @POST
    @Path("/approvals/{id}")
    @Operation(summary = "Approve or refuse a payment that the Gate warned of. Each token counts once (operator)")
    public Uni<Payment> rule(@Context RoutingContext http, @RestPath String id, Ruling ruling) {
        Caller caller = Caller.of(http).require(Role.OPERATOR);
        UUID token = Objects.requireNonNull(caller.tokenId());
        return book.find(caller, Params.required("id", id, UUID::fromString))
                .chain(payment -> ruling.approve() ? approve(payment.id(), token) : decline(http, payment.id(), token));
    }

    /** An operator can issue tokens, so one that is newer than the payment is nobody's second opinion. */
    private Uni<Payment> approve(UUID payment, UUID token) {
        return Sql.of("select created_at < $2 from access.token where id = $1")
                .with(token, RecordIds.time(payment))
                .one(pool, row -> row.getBoolean(0))
                .chain(older -> {
                    if (!older) {
                        throw Code.FORBIDDEN.because(
                                "a token that was issued after a payment was asked for cannot approve it");
                    }
                    return book.move(payment, current -> current.approvedBy(token, Instant.now()));
                })
                .invoke(after -> requireTaken(after, after.awaitsOperator(Instant.now())));
    }

    private Uni<Payment> decline(RoutingContext http, UUID payment, UUID token) {
        return book.move(payment, current -> current.declinedBy(token, Instant.now()))
                .invoke(after -> requireTaken(after, after.state() == State.DECLINED))
                .call(declined -> gate.release(
                        GateClient.credential(http),
                        Objects.requireNonNull(
                                Objects.requireNonNull(declined.gate()).check())));
    }

    private static void requireTaken(Payment payment, boolean taken) {
        if (!taken) {
            throw Cashier.about(
                    payment,
                    Code.CONFLICT.because("id: this payment awaits no approval; it is "
                            + payment.lapsed(Instant.now()).state().word()));
        }
    }
}

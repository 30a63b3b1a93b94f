package dev.counterfoil.gate.budget;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.gate.records.Edit;
import dev.counterfoil.gate.records.Edits;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** An operator's open holds. */
@Path("/api/gate/holds")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Gate")
public class HoldsResource {
    private final Pool pool;
    private final Edits edits;
    private final Budgets budgets;

    public record OpenHold(
            UUID id,
            String agent,
            long chain,
            Address payee,
            Usd amountUsd,
            Instant expiresAt,
            @Nullable Bytes32 nonce,

            @Schema(description = "The signer may have signed for it, so it cannot be released")
            boolean binding) {
        static OpenHold of(Row row) {
            Hold hold = Hold.of(row);
            Spender spender = hold.spender();
            return new OpenHold(
                    hold.id(),
                    row.getString("name"),
                    spender.chainId(),
                    spender.payee(),
                    hold.amount(),
                    hold.expiresAt(),
                    hold.nonce(),
                    hold.binding());
        }
    }

    HoldsResource(Pool pool, Edits edits, Budgets budgets) {
        this.pool = pool;
        this.edits = edits;
        this.budgets = budgets;
    }

    @GET
    @Operation(summary = "List open holds, newest first; `agent` is an enrolled name (operator, auditor)")
    public Uni<Page<OpenHold>> list(
            @Context RoutingContext http,
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR, Role.AUDITOR);
        int size = Page.limit(limit);
        return Sql.of("""
                        select h.*, a.name from gate.hold h join gate.agent a on a.id = h.agent_id
                        where a.operator_id = $1 and ($2::text is null or a.name = $2) and ($3::uuid is null or h.id < $3)
                        order by h.id desc limit $4""")
                .with(operator, Params.optional("agent", agent, text -> Names.parse("name", text)))
                .with(Params.optional("cursor", cursor, UUID::fromString), size + 1)
                .list(pool, OpenHold::of)
                .map(rows -> Page.of(rows, size, OpenHold::id));
    }

    @DELETE
    @Path("/{id}")
    @Operation(summary = "Release a hold; if its payment is made after all, it still counts as spent (operator)")
    public Uni<Void> release(@Context RoutingContext http, @RestPath String id) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR);
        UUID hold = Params.required("id", id, UUID::fromString);
        return edits.apply(
                        http, hold, UUID.class, transaction -> budgets.open(transaction, List.of(operator), List.of())
                                .chain(() -> Sql.of(
                                                "delete from gate.hold where id = $1 and operator_id = $2 returning binding")
                                        .with(hold, operator)
                                        .first(transaction, row -> released(hold, row.getBoolean(0))))
                                .map(edit -> edit.orElseThrow(() -> Code.NOT_FOUND.because(
                                        "id: you have no such open hold; it may have settled or lapsed"))))
                .replaceWithVoid();
    }

    private static Edit<UUID> released(UUID hold, boolean binding) {
        if (binding) {
            throw Code.CONFLICT.because(
                    "id: the signer has signed for this hold, so it stays until the chain shows the authorization used, cancelled or expired");
        }
        return new Edit<>(hold, "hold.released", Map.of("id", hold), null);
    }
}

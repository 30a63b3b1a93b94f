package dev.counterfoil.signer.keys;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.signer.gate.GateClient;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The wallets that the signer holds for an operator's agents. No key is ever read back. */
@Path("/api/pay/wallets")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Signer")
public class WalletsResource {
    private final Wallets wallets;
    private final GateClient gate;

    WalletsResource(Wallets wallets, GateClient gate) {
        this.wallets = wallets;
        this.gate = gate;
    }

    @POST
    @ResponseStatus(201)
    @Operation(summary = "Give an enrolled agent a wallet, and enrol that with the Gate. Safe to repeat (operator)")
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = WantedWallet.class)))
    public Uni<Wallets.AgentWallet> give(@Context RoutingContext http, byte[] body) {
        Caller caller = Caller.of(http).require(Role.OPERATOR);
        return wallets.give(caller, Json.read(Json.readUnquoted(body), WantedWallet.class))
                .call(wallet -> gate.enrol(GateClient.credential(http), wallet.agent(), wallet.address()));
    }

    @GET
    @Operation(summary = "List them by agent (operator, auditor)")
    public Uni<Page<Wallets.AgentWallet>> list(
            @Context RoutingContext http, @RestQuery @Nullable String cursor, @RestQuery @Nullable String limit) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR, Role.AUDITOR);
        int size = Page.limit(limit);
        String after = Params.optional("cursor", cursor, text -> Names.parse("name", text));
        return wallets.list(operator, Objects.requireNonNullElse(after, ""), size + 1)
                .map(rows -> Page.of(rows, size, Wallets.AgentWallet::agent));
    }
}

package dev.counterfoil.pass.keys;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.platform.access.Caller;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

/** What to do when a key has been stolen. */
@Path("/api/pass/keys")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Pass")
public class KeysResource {
    private final Keys keys;

    KeysResource(Keys keys) {
        this.keys = keys;
    }

    @DELETE
    @Path("{kid}")
    @Operation(summary = "Withdraw a key for good (admin): it is no longer published, and its Passes are revoked")
    public Uni<Keys.Withdrawal> withdraw(@Context RoutingContext http, @RestPath String kid) {
        return keys.withdraw(kid, Caller.of(http).require(Role.ADMIN));
    }
}

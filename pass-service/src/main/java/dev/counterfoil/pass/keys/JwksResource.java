package dev.counterfoil.pass.keys;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.signing.KeySet;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseHeader;

/** The public keys. They need no token, even where anonymous callers are refused. */
@Path("/.well-known/afg-pass-keys.json")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Pass")
public class JwksResource {
    private final Keys keys;

    JwksResource(Keys keys) {
        this.keys = keys;
    }

    @GET
    @ResponseHeader(name = "Cache-Control", value = "max-age=30")
    @Operation(summary = "The keys that live Passes and revocation lists are signed with, as a JWK Set")
    public Uni<JsonNode> keys() {
        return keys.published().map(KeySet::json);
    }
}

package dev.counterfoil.proxy.setup;

import static dev.counterfoil.proxy.setup.Settings.Kind.CONNECTION;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.proxy.Target;
import dev.counterfoil.core.proxy.Terms;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.proxy.keys.Vault;
import dev.counterfoil.proxy.wire.Addresses;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** An operator's upstreams, and their credentials. */
@Path("/api/proxy/connections")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Proxy")
public class ConnectionsResource {
    private final Settings settings;
    private final Vault vault;
    private final Addresses addresses;

    ConnectionsResource(Settings settings, Vault vault, Addresses addresses) {
        this.settings = settings;
        this.vault = vault;
        this.addresses = addresses;
    }

    @PUT
    @Path("/{name}")
    @Operation(summary = "Store a new version of a connection; its credential is never read back (operator)")
    @RequestBody(
            content = @Content(mediaType = MediaType.APPLICATION_JSON, schema = @Schema(implementation = Wanted.class)))
    public Uni<JsonNode> put(@Context RoutingContext http, @RestPath String name, byte[] body) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR);
        Wanted wanted = Json.read(Json.readUnquoted(body), Wanted.class);
        Terms terms = wanted.terms();
        return settings.write(Caller.of(http), CONNECTION, name, present -> {
            Map<String, String> plain = Objects.requireNonNull(wanted.plainHeaders());
            if (wanted.headers() == null && present.isPresent()) {
                return keepingCredential(present.get(), terms, plain);
            }
            Map<String, String> credential = Objects.requireNonNullElse(wanted.headers(), Map.of());
            addresses.requireReachable(Target.parse(terms.prefix()).origin(), !credential.isEmpty());
            var shown = new Connection.Shown(terms, List.copyOf(credential.keySet()), plain);
            return new Settings.Draft(
                    shown,
                    Buffer.buffer(
                            vault.seal(Json.write(credential), shown.place(operator, Names.parse("name", name)))));
        });
    }

    @GET
    @Operation(summary = "List your connections (operator, auditor)")
    public Uni<Page<JsonNode>> list(@Context RoutingContext http) {
        return settings.list(Caller.of(http), CONNECTION);
    }

    @GET
    @Path("/{name}")
    @Operation(summary = "Show a connection, with the names of its secret headers (operator, auditor)")
    public Uni<JsonNode> show(@Context RoutingContext http, @RestPath String name) {
        return settings.find(Caller.of(http), CONNECTION, name).map(Settings.Stored::view);
    }

    @GET
    @Path("/{name}/versions")
    @Operation(summary = "Every version of a connection, newest first (operator, auditor)")
    public Uni<Page<JsonNode>> versions(
            @Context RoutingContext http, @RestPath String name, @RestQuery @Nullable String cursor) {
        return settings.versions(Caller.of(http), CONNECTION, name, cursor);
    }

    @DELETE
    @Path("/{name}")
    @Operation(summary = "Remove a connection and its credential (operator)")
    public Uni<JsonNode> remove(@Context RoutingContext http, @RestPath String name) {
        return settings.remove(Caller.of(http), CONNECTION, name);
    }

    /** Otherwise a stolen operator token could read a credential by pointing it at a server of its own. */
    private static Settings.Draft keepingCredential(Settings.Stored present, Terms terms, Map<String, String> plain) {
        var before = Json.read(present.document(), Connection.Shown.class);
        if (!before.terms().prefix().equals(terms.prefix())) {
            throw new InvalidInput("a credential does not move to another prefix; give it again, or {} for none")
                    .in("headers");
        }
        return new Settings.Draft(new Connection.Shown(terms, before.headerNames(), plain), present.sealed());
    }
}

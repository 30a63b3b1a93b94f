package dev.counterfoil.watch.incidents;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.index.Lookup;
import dev.counterfoil.index.Subject;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.Locale;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Harm incidents: a public agent's for anyone, and an enrolled agent's for its operator. */
@Path("/api/score/incidents")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Watch")
public class IncidentsResource {
    private final Lookup lookup;
    private final Incidents incidents;

    /** The parameters of the list. */
    public record Filter(
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String chain,
            @RestQuery @Nullable String state,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {}

    /** What was found and done, in one line. On a public agent's incident, anyone can read it. */
    @RegisterForReflection
    public record ClosingNote(String note) {
        public ClosingNote {
            Names.note("note", Json.required(note, "note"));
        }
    }

    IncidentsResource(Lookup lookup, Incidents incidents) {
        this.lookup = lookup;
        this.incidents = incidents;
    }

    @GET
    @Operation(summary = "Incidents, last opened first; `state` is open, closed or withdrawn")
    public Uni<Page<Incident>> list(@Context RoutingContext http, @BeanParam Filter filter) {
        Caller caller = Caller.of(http);
        long chainId = lookup.chain(filter.chain()).id();
        var query = new Incidents.Query(
                Params.optional("state", filter.state(), text -> Incident.State.valueOf(text.toUpperCase(Locale.ROOT))),
                Params.optional("cursor", filter.cursor(), UUID::fromString),
                Page.limit(filter.limit()));
        String reference = filter.agent();
        return reference == null
                ? incidents.seenBy(caller, chainId, query)
                : lookup.agent(caller, chainId, reference)
                        .chain(agent -> incidents.of(new Subject(chainId, agent), query));
    }

    @GET
    @Path("{id}")
    @Operation(summary = "One incident")
    public Uni<Incident> one(@Context RoutingContext http, @RestPath String id) {
        return incidents.one(Caller.of(http), Params.required("id", id, UUID::fromString));
    }

    @POST
    @Path("{id}/close")
    @Operation(summary = "Close an incident with a note (its operator; an admin for a public agent's)")
    @APIResponse(responseCode = "200", description = "The closed incident")
    @APIResponse(responseCode = "409", description = "It was withdrawn, or closed with another note")
    public Uni<Incident> close(@Context RoutingContext http, @RestPath String id, ClosingNote request) {
        Caller caller = Caller.of(http).require(Role.OPERATOR, Role.ADMIN);
        return incidents.close(caller, Params.required("id", id, UUID::fromString), request.note());
    }
}

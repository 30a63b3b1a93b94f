package dev.counterfoil.watch.report;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.index.Lookup;
import dev.counterfoil.index.Subject;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.worker.Jobs;
import dev.counterfoil.watch.scoring.Watch;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Scores: a public agent's for anyone, and an enrolled agent's for its operator. */
@Path("/api/score")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Watch")
public class ScoreResource {
    private final Lookup lookup;
    private final Reports reports;
    private final Jobs jobs;

    /** The parameters that both lists take. */
    public record Listing(
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String chain,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String limit) {}

    ScoreResource(Lookup lookup, Reports reports, Jobs jobs) {
        this.lookup = lookup;
        this.reports = reports;
        this.jobs = jobs;
    }

    @GET
    @Operation(
            summary = "Rates and the newest lines; with `agent`, its payments, newest first, and its incidents",
            description = "`lines=true` lists only the notable and major payments.")
    @APIResponse(responseCode = "200", description = "The overview, or a page of one agent's scores")
    @APIResponse(responseCode = "202", description = "The agent is not scored yet; `partial=true` gives what is in")
    @APIResponse(responseCode = "404", description = "The agent is unknown, or is neither ranked nor enrolled")
    public Report report(
            @Context RoutingContext http,
            @BeanParam Listing listing,
            @RestQuery @Nullable String lines,
            @RestQuery @Nullable String partial) {
        if (listing.agent() == null) {
            return reports.overview(
                    Caller.of(http), lookup.chain(listing.chain()).id());
        }
        var selection = new Reports.Selection(
                Params.flag("partial", partial),
                Params.flag("lines", lines),
                Params.optional("cursor", listing.cursor(), Long::valueOf),
                Page.limit(listing.limit()));
        return reports.of(subject(http, listing), selection);
    }

    @GET
    @Path("withdrawn")
    @Operation(summary = "An agent's scores that a reorg or earlier history took back, last withdrawn first")
    public Page<Scores.WithdrawnScore> withdrawn(@Context RoutingContext http, @BeanParam Listing listing) {
        UUID before = Params.optional("cursor", listing.cursor(), UUID::fromString);
        return reports.withdrawn(subject(http, listing), before, Page.limit(listing.limit()));
    }

    @POST
    @Path("run")
    @Operation(summary = "Score whatever the index holds that has no score yet (admin)")
    public Uni<Jobs.Run> run(@Context RoutingContext http) {
        Caller.of(http).require(Role.ADMIN);
        return jobs.runNow(Watch.NAME);
    }

    private Subject subject(RoutingContext http, Listing listing) {
        long chainId = lookup.chain(listing.chain()).id();
        String reference = Params.required("agent", listing.agent(), text -> text);
        return new Subject(chainId, await(lookup.agent(Caller.of(http), chainId, reference)));
    }
}

package dev.counterfoil.indexer.claims;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Lookup;
import dev.counterfoil.indexer.claims.History.RecordedVerdict;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.platform.worker.Jobs;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** A claim's history, and the sweep on demand. */
@Path("/api/index/claims")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Index")
public class ClaimsResource {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Lookup lookup;
    private final History history;
    private final Agenda agenda;
    private final Jobs jobs;

    ClaimsResource(Lookup lookup, History history, Agenda agenda, Jobs jobs) {
        this.lookup = lookup;
        this.history = history;
        this.agenda = agenda;
        this.jobs = jobs;
    }

    @GET
    @Path("{id}")
    @Operation(summary = "Every verdict on a claim, oldest first, even if a reorg has taken its feedback away")
    public Uni<Page<RecordedVerdict>> history(
            @RestPath String id, @RestQuery @Nullable String cursor, @RestQuery @Nullable String limit) {
        Bytes32 claim = Params.required("id", id, Bytes32::parse);
        UUID after = Params.optional("cursor", cursor, UUID::fromString);
        return history.of(claim, after == null ? History.START : after, Page.limit(limit))
                .invoke(page -> {
                    if (after == null && page.items().isEmpty()) {
                        throw Code.NOT_FOUND.because("no claim with that id has a verdict");
                    }
                });
    }

    @POST
    @Path("run")
    @Operation(summary = "Check every claim again, or one registration's, and answer when done (admin)")
    public Uni<Jobs.Run> run(
            @Context RoutingContext http, @RestQuery @Nullable String agent, @RestQuery @Nullable String chain) {
        Caller.of(http).require(Role.ADMIN);
        String reference = Params.optional("agent", agent, text -> text);
        return reference == null
                ? jobs.runNow(ClaimSweep.NAME)
                : lookup.registration(lookup.chain(chain).id(), reference).chain(this::runFor);
    }

    /** Any replica may do the work, so its end is seen in the database. Other agents' claims are not waited for. */
    private Uni<Jobs.Run> runFor(Agent.Registered agent) {
        Instant started = Instant.now();
        return agenda.demand(agent.chainId(), agent.tokenId())
                .invoke(() -> jobs.wake(ClaimSweep.NAME))
                .chain(() -> agenda.isWaiting(agent.chainId(), agent.tokenId())
                        .repeat()
                        .withDelay(POLL)
                        .whilst(waiting -> waiting)
                        .collect()
                        .last())
                .map(done -> new Jobs.Run(
                        ClaimSweep.NAME,
                        started,
                        Instant.now(),
                        "Checked the claims of agent " + agent.tokenId() + "."));
    }
}

package dev.counterfoil.pass.publish;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Lookup;
import dev.counterfoil.index.Subject;
import dev.counterfoil.pass.issue.Issuer;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.platform.worker.Jobs;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** An operator's choice to let anyone see an enrolled agent's Pass. */
@Path("/api/pass/publication")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Pass")
public class PublicationResource {
    private final Lookup lookup;
    private final Publications publications;
    private final Jobs jobs;

    PublicationResource(Lookup lookup, Publications publications, Jobs jobs) {
        this.lookup = lookup;
        this.publications = publications;
        this.jobs = jobs;
    }

    @PUT
    @Operation(summary = "Publish an enrolled agent's Pass, on every chain (operator). Its name stays private.")
    public Uni<Publications.Publication> publish(
            @Context RoutingContext http, @RestQuery @Nullable String agent, @RestQuery @Nullable String chain) {
        return set(Caller.of(http), agent, chain, true);
    }

    @DELETE
    @Operation(summary = "Make it private again (operator). The published Passes that are live are revoked.")
    public Uni<Publications.Publication> unpublish(
            @Context RoutingContext http, @RestQuery @Nullable String agent, @RestQuery @Nullable String chain) {
        return set(Caller.of(http), agent, chain, false);
    }

    private Uni<Publications.Publication> set(
            Caller caller, @Nullable String reference, @Nullable String chain, boolean published) {
        caller.require(Role.OPERATOR);
        long chainId = lookup.chain(chain).id();
        return lookup.agent(caller, chainId, Params.required("agent", reference, text -> text))
                .map(PublicationResource::enrolled)
                .call(agent -> refuseRegistered(chainId, published ? agent.wallets() : List.of()))
                .chain(agent -> publications.set(caller, new Subject(chainId, agent), agent, published))
                .invoke(() -> jobs.wake(Issuer.NAME));
    }

    private static Agent.Enrolled enrolled(Agent agent) {
        if (agent instanceof Agent.Enrolled enrolled) {
            return enrolled;
        }
        throw Code.CONFLICT.because("agent: this is a registration, whose Pass is always public");
    }

    private Uni<?> refuseRegistered(long chainId, List<Address> wallets) {
        return publications.firstRegistered(chainId, wallets).invoke(found -> {
            if (found.isPresent()) {
                throw Code.CONFLICT.because(
                        "agent: " + found.get() + " is bound to a registration, whose own Pass is the"
                                + " public one, or the registry is still being indexed");
            }
        });
    }
}

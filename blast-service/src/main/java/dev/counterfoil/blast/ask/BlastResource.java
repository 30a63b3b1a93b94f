package dev.counterfoil.blast.ask;

import dev.counterfoil.blast.sweep.Sweep;
import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Lookup;
import dev.counterfoil.index.Subject;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.worker.Jobs;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** What a stolen key would move. */
@Path("/api/blast")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Blast radius")
public class BlastResource {
    private final Lookup lookup;
    private final OnDemand onDemand;
    private final Jobs jobs;

    BlastResource(Lookup lookup, OnDemand onDemand, Jobs jobs) {
        this.lookup = lookup;
        this.onDemand = onDemand;
        this.jobs = jobs;
    }

    /** It returns no {@code Uni}, so it runs on a worker thread. */
    @GET
    @Operation(summary = "The balances, delegate and open allowances of an agent's wallets or of any one wallet, now")
    public BlastAnswer blastRadius(
            @Context RoutingContext http,
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String wallet,
            @RestQuery @Nullable String chain,
            @RestQuery @Nullable String stored) {
        Caller caller = Caller.of(http);
        String reference = Params.optional("agent", agent, text -> text);
        Account account = Params.optional("wallet", wallet, Account::parse);
        if (reference != null && account == null) {
            ChainProfile profile = lookup.chain(chain);
            Agent found = Session.await(lookup.agent(caller, profile.id(), reference));
            var subject = new Subject(profile.id(), found);
            return (Params.flag("stored", stored)
                            ? onDemand.stored(profile, subject, "it was asked for as stored")
                            : Optional.<BlastAnswer>empty())
                    .orElseGet(() -> onDemand.agent(caller, profile, subject));
        } else if (reference != null || account == null) {
            throw new InvalidInput("give either agent or wallet");
        }
        ChainProfile profile = lookup.chain(
                chain == null && account.chainId() != null ? account.chainId().toString() : chain);
        if (!account.isOn(profile.id())) {
            throw new InvalidInput("this account is on chain " + account.chainId() + ", not on " + profile.id())
                    .in("wallet");
        }
        return onDemand.wallet(caller, profile, account.address());
    }

    @POST
    @Path("run")
    @Operation(summary = "Measure every covered wallet now (admin)")
    public Uni<Jobs.Run> runBlast(@Context RoutingContext http) {
        Caller.of(http).require(Role.ADMIN);
        return jobs.runNow(Sweep.NAME);
    }
}

package dev.counterfoil.gate.facts;

import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.gate.agents.ChainChoice;
import dev.counterfoil.gate.agents.OwnAgents;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.http.Params;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The facts alone. They decide nothing, so they are not recorded. */
@Path("/api/gate/facts")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Gate")
public class FactsResource {
    private final ChainChoice chains;
    private final OwnAgents agents;
    private final Witness witness;

    public record FactsAnswer(
            @Schema(implementation = FactsSchema.class) SevenFacts facts) {}

    FactsResource(ChainChoice chains, OwnAgents agents, Witness witness) {
        this.chains = chains;
        this.agents = agents;
        this.witness = witness;
    }

    @GET
    @Operation(
            summary =
                    "The seven facts about a payee; familiarity needs an agent, and its new_size an amount in dollars")
    public Uni<FactsAnswer> facts(
            @Context RoutingContext http,
            @RestQuery String payee,
            @RestQuery @Nullable String agent,
            @RestQuery @Nullable String amount,
            @RestQuery @Nullable String chain) {
        Caller caller = Caller.of(http);
        Account account = Params.required("payee", payee, Account::parse);
        long chainId = chains.of(chain, account).profile().id();
        var question = new Witness.Question(
                caller.operatorId(),
                chainId,
                account.address(),
                Params.optional("amount", amount, Usd::parse),
                Instant.now());
        String reference = Params.optional("agent", agent, text -> text);
        if (reference == null && caller.agentId() == null) {
            return witness.payee(question)
                    .map(six -> new FactsAnswer(
                            new SevenFacts(six.part(), new Measurement.NotMeasured<>("no agent was named"))));
        }
        return agents.resolve(caller, chainId, reference)
                .chain(resolved -> witness.gather(question, resolved))
                .map(evidence -> new FactsAnswer(new SevenFacts(evidence.payee().part(), evidence.familiarity())));
    }
}

package dev.counterfoil.gate.backtest;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.policy.PolicyDocument;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.gate.agents.ChainChoice;
import dev.counterfoil.gate.agents.OwnAgents;
import dev.counterfoil.gate.policy.Compiled;
import dev.counterfoil.gate.policy.Policies;
import dev.counterfoil.platform.access.Caller;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/** Tries a policy on the past. */
@Path("/api/gate/policies/{name}/backtest")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Policies")
public class BacktestResource {
    private final ChainChoice chains;
    private final OwnAgents agents;
    private final Policies policies;
    private final Backtests backtests;

    /**
     * Whose payments to replay.
     *
     * @param from earlier payments only make up the history; by default every indexed one is judged
     * @param policy a draft to try in place of the stored one
     */
    public record BacktestRequest(
            String agent,
            @Nullable String chain,
            @Nullable Instant from,
            @Nullable PolicyDocument policy) {
        public BacktestRequest {
            Json.required(agent, "agent");
        }
    }

    BacktestResource(ChainChoice chains, OwnAgents agents, Policies policies, Backtests backtests) {
        this.chains = chains;
        this.agents = agents;
        this.policies = policies;
        this.backtests = backtests;
    }

    @POST
    @Operation(
            summary = "What the policy would have said of an agent's past payments; holds nothing (operator, auditor)")
    public Uni<Report> run(@Context RoutingContext http, @RestPath String name, BacktestRequest request) {
        Caller caller = Caller.of(http);
        long operator = caller.operatorAs(Role.OPERATOR, Role.AUDITOR);
        Chain chain = chains.of(request.chain(), null);
        Instant from = Objects.requireNonNullElse(request.from(), Instant.EPOCH);
        Uni<Compiled> tried = request.policy() == null
                ? policies.named(operator, Names.parse("name", name))
                : policies.inline(operator, request.policy());
        return tried.chain(policy -> agents.resolve(caller, chain.profile().id(), request.agent())
                .chain(agent -> backtests.run(new Backtests.Job(operator, chain, agent, policy, from))));
    }
}

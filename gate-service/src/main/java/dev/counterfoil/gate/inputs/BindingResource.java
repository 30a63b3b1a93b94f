package dev.counterfoil.gate.inputs;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.gate.agents.OwnAgents;
import dev.counterfoil.gate.records.Edit;
import dev.counterfoil.gate.records.Edits;
import dev.counterfoil.platform.access.Caller;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/** Binds an agent to input rules, so that its keys can neither leave them out nor name others. */
@Path("/api/agents/{name}/input-rules")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Input gate")
public class BindingResource {
    private final RulesStore store;
    private final Edits edits;
    private final OwnAgents agents;

    public record NewBinding(String rules) {
        public NewBinding {
            rules = Names.parse("rules", Json.required(rules, "rules"));
        }
    }

    /** {@code rules} is null for an agent that is bound to none. */
    public record Binding(String agent, @Nullable String rules) {}

    @RegisterForReflection
    record Change(long agentId, @Nullable String rules) {}

    BindingResource(RulesStore store, Edits edits, OwnAgents agents) {
        this.store = store;
        this.edits = edits;
        this.agents = agents;
    }

    @GET
    @Operation(summary = "The input rules that an agent is bound to (operator, auditor, or its own key)")
    public Uni<Binding> show(@Context RoutingContext http, @RestPath String name) {
        return agents.named(Caller.of(http), name)
                .chain(agent -> store.binding(agent.id()).map(rules -> new Binding(agent.name(), rules.orElse(null))));
    }

    @PUT
    @Operation(summary = "Bind an agent to input rules, always in their newest version (operator)")
    public Uni<Binding> bind(@Context RoutingContext http, @RestPath String name, NewBinding request) {
        return set(http, name, request.rules());
    }

    @DELETE
    @Operation(summary = "Free an agent of its input rules (operator)")
    public Uni<Binding> free(@Context RoutingContext http, @RestPath String name) {
        return set(http, name, null);
    }

    private Uni<Binding> set(RoutingContext http, String name, @Nullable String rules) {
        return agents.named(Caller.of(http).require(Role.OPERATOR), name).chain(agent -> {
            var change = new Change(agent.id(), rules);
            return edits.apply(http, change, Binding.class, transaction -> RulesStore.bind(transaction, agent, rules)
                    .replaceWith(new Edit<>(new Binding(agent.name(), rules), "input_rules.bound", change, null)));
        });
    }
}

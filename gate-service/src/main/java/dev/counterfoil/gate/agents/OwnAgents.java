package dev.counterfoil.gate.agents;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Agents;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Finds the agent that a caller names, among those it may speak of. An agent key may speak only of its own. */
@Singleton
public class OwnAgents {
    private final Pool pool;
    private final Agents agents;

    OwnAgents(Pool pool, Agents agents) {
        this.pool = pool;
        this.agents = agents;
    }

    /** By any reference. An agent key may leave it out. */
    public Uni<Agent> resolve(Caller caller, long chainId, @Nullable String reference) {
        Long keyOf = caller.agentId();
        if (keyOf == null) {
            return agents.resolve(caller.operatorId(), chainId, Json.required(reference, "agent"));
        }
        return agents.enrolled(keyOf)
                .chain(self -> reference == null || reference.equals(self.name())
                        ? Uni.createFrom().<Agent>item(self)
                        : onlyIfSelf(self, chainId, reference));
    }

    /** One refusal for another agent and for none, so that a key learns nothing of its operator's other agents. */
    private Uni<Agent> onlyIfSelf(Agent.Enrolled self, long chainId, String reference) {
        return agents.resolve(self.operatorId(), chainId, reference)
                .onFailure(Problem.class)
                .transform(unknown -> notSelf(self))
                .map(named -> {
                    if (named instanceof Agent.Enrolled enrolled && enrolled.id() == self.id()) {
                        return self;
                    }
                    throw notSelf(self);
                });
    }

    /** By its enrolled name alone. */
    public Uni<Agent.Enrolled> named(Caller caller, String name) {
        long operator = caller.operatorAs(Role.OPERATOR, Role.AUDITOR, Role.AGENT);
        String known = Names.parse("name", name);
        Long keyOf = caller.agentId();
        if (keyOf == null) {
            return Enrolments.find(pool, operator, known).chain(agents::enrolled);
        }
        return agents.enrolled(keyOf).invoke(self -> {
            if (!self.name().equals(known)) {
                throw notSelf(self);
            }
        });
    }

    private static Problem notSelf(Agent.Enrolled self) {
        return Code.FORBIDDEN.because("agent: this key acts only as " + self.name());
    }
}

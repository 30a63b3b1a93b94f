package dev.counterfoil.gate.agents;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.policy.BuiltInPolicies;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.gate.access.Tokens;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Agents;
import dev.counterfoil.index.Histories;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Shows an enrolled agent with how much of its past is indexed. */
@Singleton
public class AgentViews {
    private final Agents agents;
    private final Histories histories;
    private final Chains chains;

    /**
     * An enrolled agent.
     *
     * @param key only in the answer that enrols it
     * @param backfilled whether its history is complete on every chain
     * @param history by chain name
     */
    public record AgentView(
            String name,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String key,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            UUID keyId,

            List<Address> wallets,
            String policyName,
            boolean paused,
            boolean backfilled,
            Map<String, Coverage> history) {}

    AgentViews(Agents agents, Histories histories, Chains chains) {
        this.agents = agents;
        this.histories = histories;
        this.chains = chains;
    }

    Uni<AgentView> of(long agentId, Tokens.@Nullable Issued key) {
        return agents.enrolled(agentId).chain(agent -> Multi.createFrom()
                .iterable(chains.all())
                .onItem()
                .transformToUniAndConcatenate(chain -> coverage(agent, chain))
                .collect()
                .asMap(Map.Entry::getKey, Map.Entry::getValue)
                .map(history -> new AgentView(
                        agent.name(),
                        key == null ? null : key.token(),
                        key == null ? null : key.id(),
                        agent.wallets(),
                        Objects.requireNonNullElse(agent.policyName(), BuiltInPolicies.RECOMMENDED),
                        agent.paused(),
                        history.values().stream().allMatch(Coverage::complete),
                        history)));
    }

    /** From the profile that checks use, so that once this says backfilled, the next check agrees. */
    private Uni<Map.Entry<String, Coverage>> coverage(Agent agent, Chain chain) {
        return histories
                .of(agent, chain.profile().id())
                .map(profile -> Map.entry(chain.profile().name(), profile.coverage()));
    }
}

package dev.counterfoil.index;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the chain and the agent that a request is about, and says so when they are not indexed yet. */
@Singleton
public class Lookup {
    private static final long LONGEST_RETRY_SECONDS = 60;
    private static final long QUOTA_RETRY_SECONDS = 3600;

    private final Chains chains;
    private final Agents agents;
    private final Coverages coverages;
    private final Asks asks;

    public record Found(Agent agent, Coverage coverage) {}

    Lookup(Chains chains, Agents agents, Coverages coverages, Asks asks) {
        this.chains = chains;
        this.agents = agents;
        this.coverages = coverages;
        this.asks = asks;
    }

    public ChainProfile chain(@Nullable String named) {
        return chains.choose(named).profile();
    }

    /** The registration that anyone would mean by this reference. */
    public Uni<Agent.Registered> registration(long chainId, String reference) {
        return resolve(null, chainId, reference).map(Agent.Registered.class::cast);
    }

    /** An agent key sees its own enrolment, and otherwise only what anyone sees. */
    public Uni<Agent> agent(Caller caller, long chainId, String reference) {
        Long ownId = caller.agentId();
        if (ownId == null) {
            return resolve(caller.operatorId(), chainId, reference);
        }
        return agents.resolve(caller.operatorId(), chainId, reference)
                .onFailure(Problem.class)
                .recoverWithNull()
                .chain(agent -> agent instanceof Agent.Enrolled enrolled && enrolled.id() == ownId
                        ? Uni.createFrom().item(agent)
                        : resolve(null, chainId, reference));
    }

    /** Has a registration tracked, and unless {@code partial} answers 202 until the agent's history is in. */
    public Uni<Found> covered(Caller caller, long chainId, String reference, boolean partial) {
        return agent(caller, chainId, reference)
                .call(this::ask)
                .chain(agent -> coverages.of(agent, chainId).map(coverage -> new Found(agent, coverage)))
                .invoke(found -> {
                    boolean neverComplete =
                            found.agent() instanceof Agent.Registered registered && registered.lacksBindings();
                    if (!found.coverage().complete() && !partial && !neverComplete) {
                        throw backfilling(found.coverage());
                    }
                });
    }

    private Uni<Agent> resolve(@Nullable Long operatorId, long chainId, String reference) {
        return agents.resolve(operatorId, chainId, reference)
                .onFailure(Agents::isStillIndexing)
                .transform(unknown -> Code.NOT_INDEXED_YET.because(String.valueOf(unknown.getMessage())));
    }

    private Uni<?> ask(Agent agent) {
        if (!(agent instanceof Agent.Registered registered)) {
            return Uni.createFrom().voidItem();
        }
        return asks.file(registered).invoke(admitted -> {
            if (!admitted) {
                throw quotaFull();
            }
        });
    }

    public static Problem quotaFull() {
        return Code.OVERLOADED
                .because("as many registrations are tracked as counterfoil.index.max-asked allows;"
                        + " an operator can enrol this one's wallets")
                .retryAfter(QUOTA_RETRY_SECONDS);
    }

    public static Problem backfilling(Coverage coverage) {
        return Code.NOT_INDEXED_YET
                .because("this agent's history is still backfilling; ask again, or add partial=true for what is in")
                .with("coverage", coverage)
                .retryAfter(Math.min(LONGEST_RETRY_SECONDS, Objects.requireNonNullElse(coverage.waitSeconds(), 1L)));
    }
}

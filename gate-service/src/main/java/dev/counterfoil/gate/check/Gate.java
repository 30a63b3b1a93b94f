package dev.counterfoil.gate.check;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.policy.PolicyDocument;
import dev.counterfoil.gate.agents.ChainChoice;
import dev.counterfoil.gate.agents.OwnAgents;
import dev.counterfoil.gate.facts.Witness;
import dev.counterfoil.gate.policy.Compiled;
import dev.counterfoil.gate.policy.Policies;
import dev.counterfoil.gate.records.RepeatKey;
import dev.counterfoil.index.Agent;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Answers a check. A warm one reads only memory, stays on its event loop, and waits once: for its record. */
@Singleton
class Gate {
    private final ChainChoice chains;
    private final OwnAgents agents;
    private final Policies policies;
    private final Witness witness;
    private final Docket docket;
    private final Tripwire tripwire;

    Gate(ChainChoice chains, OwnAgents agents, Policies policies, Witness witness, Docket docket, Tripwire tripwire) {
        this.chains = chains;
        this.agents = agents;
        this.policies = policies;
        this.witness = witness;
        this.docket = docket;
        this.tripwire = tripwire;
    }

    Uni<Answer> check(Caller caller, CheckRequest request, @Nullable RepeatKey repeatKey) {
        if (caller.is(Role.AUDITOR)) {
            throw Code.FORBIDDEN.because(
                    "an auditor token only reads; a check needs an operator token or an agent key");
        }
        return tripwire.check(caller, request, repeatKey).chain(() -> answer(caller, request, repeatKey));
    }

    private Uni<Answer> answer(Caller caller, CheckRequest request, @Nullable RepeatKey repeatKey) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        ChainProfile chain = chains.of(request.chain(), request.payee()).profile();
        var ask = new Case.Ask(
                docket.newId(now), now, caller, request, chain, request.dollars(chain), request.expiry(now), repeatKey);
        return agents.resolve(caller, chain.id(), request.agent())
                .chain(agent -> prepare(ask, agent))
                .chain(docket::decide);
    }

    private Uni<Case> prepare(Case.Ask ask, Agent agent) {
        var question = new Witness.Question(
                ask.caller().operatorId(),
                ask.chain().id(),
                ask.request().payee().address(),
                ask.amount(),
                ask.now());
        return policy(ask.caller(), ask.request(), agent)
                .invoke(policy -> requireFitToSign(ask.request().signing(), agent, policy))
                .chain(policy ->
                        witness.gather(question, agent).map(evidence -> new Case(ask, agent, policy, evidence)));
    }

    private Uni<Compiled> policy(Caller caller, CheckRequest request, Agent agent) {
        String own = Policies.nameFor(agent);
        String name = Objects.requireNonNullElse(request.policyName(), own);
        PolicyDocument inline = request.policy();
        if (caller.is(Role.AGENT)) {
            refuseIf(inline != null, "policy");
            refuseIf(!name.equals(own), "policy_name");
            refuseIf(request.dryRun(), "dry_run");
            refuseIf(request.connection() != null && request.signing() == null, "connection");
        }
        Long operator = caller.operatorId();
        Uni<Compiled> chosen = inline == null ? policies.named(operator, name) : policies.inline(operator, inline);
        return inline == null && name.equals(own)
                ? chosen
                : chosen.chain(other -> policies.named(operator, own).map(other::inPlaceOf));
    }

    /** What is signed must count against a cap that can stop it. */
    private static void requireFitToSign(CheckRequest.@Nullable Signing signing, Agent agent, Compiled policy) {
        if (signing == null) {
            return;
        }
        if (!agent.wallets().contains(signing.wallet())) {
            throw Code.DENIED.because("the signer's wallet " + signing.wallet()
                    + " is no longer enrolled for this agent; POST /api/pay/wallets enrols it again");
        } else if (!policy.policy().capsSpend()) {
            throw Code.DENIED.because(
                    "nothing is signed unless the agent's policy has a payment.budget over the whole agent that always blocks, and is not in shadow; "
                            + policy.applied().name() + " is not such a policy");
        }
    }

    private static void refuseIf(boolean chosen, String field) {
        if (chosen) {
            throw Code.FORBIDDEN.because(
                    field
                            + ": an agent key is always checked for real, under the policy that its operator set; leave this out");
        }
    }
}

package dev.counterfoil.chain;

import dev.counterfoil.chain.probe.FlowProbe;
import dev.counterfoil.chain.probe.StateProbe;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.value.Address;
import io.smallrye.mutiny.Uni;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Measures payees on one chain. No result ever fails: what could not be read is not measured, with the reason.
 *
 * <p>Every result was read after it was asked for; caching is the caller's. Askers at the same time share calls.
 * Results arrive on the chain's own thread, which must not be blocked.
 */
public final class Payees {
    private final StateProbe state;
    private final FlowProbe flows;

    Payees(ChainProfile profile, Rpc rpc) {
        this.state = new StateProbe(profile, rpc);
        this.flows = new FlowProbe(profile, rpc);
    }

    /** For a check that is waiting, so ahead of all other calls. */
    public Uni<PayeeState> state(Address payee) {
        return state.now(payee);
    }

    /**
     * In the background, some 400 to a call. Unchanged code is simulated again, as its storage can make it sweep.
     */
    public Uni<Map<Address, PayeeState>> state(Collection<Address> payees) {
        return state.inBackground(List.copyOf(payees));
    }

    /** In the background, though not behind {@link #flows(Collection)}. On a slow node it can take a minute. */
    public Uni<PayeeFlows> flows(Address payee) {
        return flows.one(payee);
    }

    public Uni<Map<Address, PayeeFlows>> flows(Collection<Address> payees) {
        return flows.many(payees.stream().distinct().toList());
    }
}

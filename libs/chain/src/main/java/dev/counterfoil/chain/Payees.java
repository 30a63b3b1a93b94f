package dev.counterfoil.chain;

import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.value.Address;
import io.smallrye.mutiny.Uni;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;

/** Measures payees. No result ever fails: what could not be read is not measured. Results arrive on the RPC thread. */
public final class Payees {
    private static final String WHY = "this build has no probe for it";

    Payees(ChainProfile profile, Rpc rpc) {}

    public Uni<PayeeState> state(Address payee) {
        return Uni.createFrom().item(PayeeState.notMeasured(WHY));
    }

    public Uni<Map<Address, PayeeState>> refresh(Map<Address, PayeeState> known) {
        return Uni.createFrom()
                .item(known.keySet().stream().collect(Collectors.toMap(a -> a, a -> PayeeState.notMeasured(WHY))));
    }

    public Uni<PayeeFlows> flows(Address payee) {
        return Uni.createFrom().item(PayeeFlows.notMeasured(WHY));
    }

    public Uni<Map<Address, PayeeFlows>> flows(Collection<Address> payees) {
        return Uni.createFrom()
                .item(payees.stream().distinct().collect(Collectors.toMap(a -> a, a -> PayeeFlows.notMeasured(WHY))));
    }
}

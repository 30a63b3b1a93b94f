package dev.counterfoil.chain;

import dev.counterfoil.chain.rpc.Endpoint;
import dev.counterfoil.chain.rpc.Rpc;
import io.vertx.core.Vertx;
import java.util.List;

/** A chain that this process reads. There should be one per chain, so that all its calls share one pace. */
public record Chain(ChainProfile profile, Rpc rpc, Payees payees) implements AutoCloseable {
    /** Asks the nodes nothing yet. */
    public static Chain open(Vertx vertx, ChainProfile profile, List<Endpoint> nodes) {
        var rpc = new Rpc(vertx, profile.id(), nodes);
        return new Chain(profile, rpc, new Payees(profile, rpc));
    }

    @Override
    public void close() {
        rpc.close();
    }
}

package dev.counterfoil.indexer.node;

import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The node that one kind of work reads from. It stays with a node until that fails it, and then turns to the next. */
public final class Reader {
    private final List<Rpc> nodes;
    private final Map<List<Object>, Stride> strides = new HashMap<>();
    private int current;
    private long newestShown = -1;

    private Reader(Rpc shared) {
        List<Rpc> others = new ArrayList<>(shared.eachNode());
        // The shared client is usually on the first node, which is therefore the last worth turning to.
        Collections.rotate(others, -1);
        this.nodes = Stream.concat(Stream.of(shared), others.stream()).toList();
    }

    /** Begins with whichever node the chain is being followed on. */
    public static Reader usual(Rpc shared) {
        return new Reader(shared);
    }

    /** Turns to a node that the chain is not being followed on, if there is one. */
    public void avoidUsual() {
        for (int tries = 0; tries < nodes.size() && rpc().sharesNodeWith(nodes.get(0)); tries++) {
            if (nodes.size() > 1) {
                turn();
            }
        }
    }

    public Rpc rpc() {
        return nodes.get(current);
    }

    /** Each kind of scan has its own density, and each node its own limits. */
    public Stride stride(Object kind) {
        return strides.computeIfAbsent(List.of(current, kind), first -> new Stride(rpc()));
    }

    /** A node may answer for blocks that it lacks as if they were empty, so it first has to show that it has them. */
    public Range range(long from, long to) {
        if (to > newestShown) {
            newestShown = new Headers(rpc(), Priority.BACKFILL).get(to).number();
        }
        return new Range(rpc(), Priority.BACKFILL, from, to);
    }

    public int choices() {
        return nodes.size();
    }

    public void turn() {
        current = (current + 1) % nodes.size();
        newestShown = -1;
    }
}

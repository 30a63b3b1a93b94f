package dev.counterfoil.indexer.population;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.indexer.node.Reader;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The identity registry's count of its agents at one block, or why it could not be read. */
public record Counter(@Nullable BigInteger agents, @Nullable String notMeasured) {
    static final String DEFINITION = "counterfoil.population.v1";

    /**
     * The first slot of the ERC-7201 namespace {@code erc8004.identity.registry}. It holds the next id, and since ids
     * start at 0 and none is burnt, that is the population. The contract has no view for it.
     */
    static final Bytes32 SLOT = new Bytes32("0xa040f782729de4970518741823ec1276cbcd41a0c7493f62d173341566a04e00");

    /** Many nodes keep state only near the head, so each is tried. */
    public static Counter read(Chain chain, long block, Bytes32 hash) {
        Address registry = Objects.requireNonNull(chain.profile().registries()).identity();
        var reader = Reader.usual(chain.rpc());
        Counter counter = read(reader.rpc(), registry, block, hash);
        for (int left = reader.choices() - 1; left > 0 && counter.agents() == null; left--) {
            reader.turn();
            counter = read(reader.rpc(), registry, block, hash);
        }
        return counter;
    }

    private static Counter read(Rpc rpc, Address registry, long block, Bytes32 hash) {
        try {
            var agents = new BigInteger(
                    1,
                    rpc.storage(registry, SLOT, block, Priority.BACKGROUND)
                            .await()
                            .indefinitely()
                            .bytes());
            // Any slot of an empty address reads as zero.
            if (agents.signum() == 0
                    && rpc.code(registry, block, Priority.BACKGROUND).await().indefinitely().length == 0) {
                return new Counter(null, "there is no contract at the registry's address");
            }
            if (!rpc.header(block, Priority.BACKGROUND)
                    .await()
                    .indefinitely()
                    .hash()
                    .equals(hash)) {
                return new Counter(null, "the block was replaced while it was being read");
            }
            return new Counter(agents, null);
        } catch (RpcFailure failure) {
            return new Counter(null, failure.getMessage());
        }
    }
}

package dev.counterfoil.canary.sweep;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.rpc.RpcFailure;
import dev.counterfoil.core.canary.AccountState;
import dev.counterfoil.core.canary.Baseline;
import dev.counterfoil.core.canary.Sighting;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** The state in which a canary is found when it is planted, on every chain. */
public final class Baselines {
    private final Address address;
    private final Map<Chain, Lookout> readings;

    private Baselines(Address address, Map<Chain, Lookout> readings) {
        this.address = address;
        this.readings = readings;
    }

    /** Blocks. A baseline taken later would hide whatever happened meanwhile, so a node that is down is a refusal. */
    public static Baselines read(List<Chain> chains, Address address) {
        var readings = new HashMap<Chain, Lookout>();
        for (Chain chain : chains) {
            try {
                var lookout = new Lookout(chain, List.of(address));
                lookout.scan(lookout.head.number());
                readings.put(chain, lookout);
            } catch (RpcFailure | Problem failure) {
                throw Code.UNAVAILABLE.because(
                        "the canary was not registered, since its baseline on %s could not be taken: %s"
                                .formatted(chain.profile().name(), failure.getMessage()));
            }
        }
        return new Baselines(address, readings);
    }

    /** The last blocks are read again by every sweep, so what they already hold is marked as seen. */
    public Uni<Void> store(SqlClient transaction, UUID plant) {
        Uni<Void> stored = Uni.createFrom().voidItem();
        for (var reading : readings.entrySet()) {
            long chainId = reading.getKey().profile().id();
            Lookout lookout = reading.getValue();
            AccountState state = Objects.requireNonNull(lookout.states.get(address));
            // Its balance too, in case a reorg takes that away and brings it back.
            var seen = new ArrayList<>(new Baseline(state.nonce(), BigInteger.ZERO, state.codeHash())
                    .changes(state, lookout.head.number()));
            seen.addAll(lookout.traces(address, -1));
            stored = stored.call(() -> Sql.together(List.of(
                            Sql.of(
                                            "insert into canary.watch values ($1, $2, $3, $4, $5, $6, $3, $7) on conflict do nothing")
                                    .with(
                                            plant,
                                            chainId,
                                            lookout.head.number(),
                                            state.nonce(),
                                            state.wei(),
                                            state.codeHash(),
                                            lookout.began),
                            Sql.of("insert into canary.seen select $1, $2, unnest($3::text[]) on conflict do nothing")
                                    .with(plant, chainId)
                                    .column(seen, Sighting::key)))
                    .run(transaction));
        }
        return stored;
    }
}

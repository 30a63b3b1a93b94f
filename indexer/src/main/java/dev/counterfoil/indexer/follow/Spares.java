package dev.counterfoil.indexer.follow;

import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.chain.rpc.Rpc;
import dev.counterfoil.indexer.Plan;
import java.time.Duration;
import java.util.List;

/** Looks now and then whether another node is well ahead. One that lags gives no error, so nothing else would leave it. */
final class Spares {
    private static final int POLLS_BETWEEN_LOOKS = 10;
    private static final Duration TOLERATED = Duration.ofSeconds(6);

    private final Plan plan;
    private long polls;

    Spares(Plan plan) {
        this.plan = plan;
    }

    /** Does not wait for the answer, so a spare that is down costs the follower nothing. */
    void compareWith(long head) {
        List<Rpc> nodes = plan.rpc().eachNode();
        if (nodes.isEmpty() || ++polls % POLLS_BETWEEN_LOOKS != 0) {
            return;
        }
        Rpc spare = nodes.get((int) (polls / POLLS_BETWEEN_LOOKS % nodes.size()));
        long tolerated = Math.max(2, TOLERATED.dividedBy(plan.profile().blockTime()));
        spare.blockNumber(Priority.HEAD)
                .ifNoItem()
                .after(TOLERATED.dividedBy(2))
                .fail()
                .subscribe()
                .with(
                        ahead -> {
                            if (ahead - head > tolerated) {
                                plan.rpc().prefer(spare);
                            }
                        },
                        down -> {});
    }
}

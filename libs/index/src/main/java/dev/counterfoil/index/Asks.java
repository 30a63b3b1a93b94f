package dev.counterfoil.index;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.math.BigInteger;
import java.time.Duration;
import org.jboss.logging.Logger;

/** Asks the indexer to track a registration's wallets in public, which it does until a week has passed unasked. */
@Singleton
public class Asks {
    private static final Logger LOG = Logger.getLogger(Asks.class);

    /** Askers who race can pass the quota by one each. */
    private static final String FILE = """
            with room as (
                select ($4 and exists (select from request.registration where chain_id = $1 and token_id = $2))
                    or (select count(*) from (select distinct chain_id, token_id from request.registration
                                              where (chain_id, token_id) <> ($1, $2)) others) < $3 found),
            filed as (
                insert into request.registration (chain_id, token_id) select $1, $2 from room where found
                on conflict do nothing)
            select found from room""";

    private final Pool pool;
    private final int quota;
    private final Cache<Asked, Boolean> lately = Caffeine.newBuilder()
            .maximumSize(100_000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .executor(Runnable::run)
            .build();

    private record Asked(long chainId, BigInteger tokenId) {}

    Asks(Pool pool, IndexConfig config) {
        this.pool = pool;
        this.quota = config.maxAsked();
    }

    /** False if the quota is full and this registration has no place in it. */
    public Uni<Boolean> file(Agent.Registered agent) {
        return file(agent, quota, true);
    }

    /**
     * For a mere look at a registration, which a crawler takes at them all. It neither takes nor renews a place once
     * others hold half the quota, so that the rest is left for checks and lists of payments.
     */
    public Uni<Boolean> fileIfSpare(Agent.Registered agent) {
        return file(agent, quota / 2, false);
    }

    private Uni<Boolean> file(Agent.Registered agent, int places, boolean alwaysRenews) {
        return Sql.of(FILE)
                .with(agent.chainId(), agent.tokenId(), places, alwaysRenews)
                .one(pool, row -> row.getBoolean(0));
    }

    /** Files in the background, at most once a minute. */
    void note(Agent.Registered agent) {
        var asked = new Asked(agent.chainId(), agent.tokenId());
        if (lately.getIfPresent(asked) == null) {
            lately.put(asked, true);
            file(agent).subscribe().with(filed -> {}, failure -> {
                lately.invalidate(asked);
                LOG.debug("Could not ask for a registration to be tracked", failure);
            });
        }
    }
}

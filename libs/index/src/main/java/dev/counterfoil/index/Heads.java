package dev.counterfoil.index;

import dev.counterfoil.platform.database.LiveCache;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** How far each chain is indexed. Every commit announces its head, so a new block makes no call wait. */
@Singleton
public class Heads {
    private static final int MOST_CHAINS = 1000;

    private final Map<Long, Uni<Optional<Head>>> announced = new ConcurrentHashMap<>();
    private final LiveCache<Long, Optional<Head>> stored;

    Heads(Pool pool, Notifications notifications) {
        this.stored = new LiveCache<>(notifications, MOST_CHAINS, chainId -> Sql.of(
                        "select block, fresh_at from chain.cursor where chain_id = $1")
                .with(chainId)
                .first(pool, row -> new Head(row.getLong("block"), Sql.time(row, "fresh_at"))));
        notifications.on(
                Topics.INDEXED,
                key -> announced.put(Topics.chain(key), Uni.createFrom().item(Optional.of(Head.ofKey(key)))));
        notifications.onGap(announced::clear);
    }

    /** Empty until the indexer has read a first block. */
    public Uni<Optional<Head>> of(long chainId) {
        Uni<Optional<Head>> head = announced.get(chainId);
        return head == null ? stored.get(chainId) : head;
    }
}

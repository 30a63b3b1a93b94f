package dev.counterfoil.proxy.pay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.access.Enforcers;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Peer;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.platform.worker.Worker;
import dev.counterfoil.proxy.ProxyConfig;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpMethod;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The proxy's dealings with the signer, and its memory of purchases. Each purchase has one idempotency key there. It is
 * forgotten once its outcome is known, and until then an identical request takes it over unless someone is carrying it.
 */
@Singleton
public class Till {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** A carrier whose lock is free is dead. One whose machine vanished keeps its lock for a while, hence the time. */
    private static final String TAKE = """
            with taken as (
                update proxy.purchase set carrier = $2, carried_until = now() + interval '2 minutes'
                where id = (select id from proxy.purchase
                            where likeness = $1
                              and case when carried_until < now() then true
                                       else carrier <> $2 and pg_try_advisory_xact_lock_shared(carrier) end
                            limit 1 for update skip locked)
                returning id
            ), made as (
                insert into proxy.purchase (likeness, carrier, carried_until)
                select $1, $2, now() + interval '2 minutes' where not exists (select from taken)
                returning id
            )
            select id from taken union all select id from made""";

    private final Pool pool;
    private final Notifications notifications;
    private final Enforcers enforcers;
    private final @Nullable Peer signer;
    private final Worker upkeep;

    Till(Pool pool, Notifications notifications, Enforcers enforcers, Vertx vertx, ProxyConfig config) {
        this.pool = pool;
        this.notifications = notifications;
        this.enforcers = enforcers;
        this.signer = config.signerUrl()
                .map(url -> new Peer(vertx, "the signer", url, PATIENCE))
                .orElse(null);
        this.upkeep = new Worker(vertx, "Forgetting old purchases", Duration.ofHours(1), () -> Sql.of(
                        "delete from proxy.purchase where carried_until < now() - interval '1 day'")
                .run(pool));
    }

    Peer signer() {
        if (signer == null) {
            throw Code.DENIED.because(
                    "the upstream wants payment, and this proxy has no signer; see COUNTERFOIL_PROXY_SIGNER_URL");
        }
        return signer;
    }

    Uni<Peer.Reply> ask(String agentKey, String idempotencyKey, JsonNode challenge, String connection) {
        return enforcers.proof().chain(proof -> signer().send(
                        HttpMethod.POST,
                        "/api/pay/x402",
                        Map.of(
                                "authorization",
                                "Bearer " + agentKey,
                                "idempotency-key",
                                idempotencyKey,
                                Enforcers.HEADER,
                                proof.text()),
                        Map.of("payment_required", challenge, "connection", connection)));
    }

    Uni<UUID> take(Bytes32 likeness) {
        return Sql.of(TAKE).with(likeness, notifications.presence()).one(pool, row -> row.getUUID("id"));
    }

    /** Leaves it for the next identical request. */
    Uni<?> putDown(UUID purchase) {
        return insist(Sql.of("update proxy.purchase set carried_until = now() - interval '1 second' where id = $1")
                .with(purchase));
    }

    Uni<?> forget(UUID purchase) {
        return insist(Sql.of("delete from proxy.purchase where id = $1").with(purchase));
    }

    @PreDestroy
    void stop() {
        upkeep.close();
    }

    private Uni<?> insist(Sql write) {
        return write.run(pool)
                .onFailure()
                .retry()
                .withBackOff(Duration.ofMillis(100), Duration.ofSeconds(2))
                .expireIn(PATIENCE.toMillis());
    }
}

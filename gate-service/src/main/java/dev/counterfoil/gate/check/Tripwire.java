package dev.counterfoil.gate.check;

import dev.counterfoil.core.canary.Trigger;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Subject;
import dev.counterfoil.platform.database.LiveCache;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.CanaryHit;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** Reports a check that asks about paying one of the caller's own canaries. The answer is the same as for any payee. */
@Singleton
class Tripwire {
    private final Pool pool;
    private final LiveCache<Long, Map<Address, UUID>> plants;

    Tripwire(Pool pool, Notifications notifications) {
        this.pool = pool;
        this.plants = new LiveCache<>(notifications, 100_000, this::load);
        notifications.on(CanaryHit.PLANTS_CHANGED, operator -> plants.drop(Long.valueOf(operator)));
    }

    Uni<Void> check(Case.Ask ask, Agent agent) {
        Long operator = ask.caller().operatorId();
        if (operator == null) {
            return Uni.createFrom().voidItem();
        }
        return plants.get(operator).chain(own -> {
            UUID plant = own.get(ask.request().payee().address());
            return plant == null
                    ? Uni.createFrom().voidItem()
                    : hit(plant, ask, agent).report(pool);
        });
    }

    private static CanaryHit hit(UUID plant, Case.Ask ask, Agent agent) {
        return new CanaryHit(
                plant,
                String.valueOf(
                        ask.repeatKey() == null ? ask.id() : ask.repeatKey().id()),
                Trigger.GATE_CHECK,
                "The Gate was asked whether agent %s may pay it $%s on chain %d%s."
                        .formatted(
                                new Subject(ask.chain().id(), agent).reference(),
                                ask.amount(),
                                ask.chain().id(),
                                ask.request().dryRun() ? ", as a dry run" : ""));
    }

    private Uni<Map<Address, UUID>> load(Long operator) {
        return Sql.of("select address, id from canary.payee where operator_id = $1")
                .with(operator)
                .list(pool, row -> Map.entry(Sql.address(row, "address"), row.getUUID("id")))
                .map(rows -> rows.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}

package dev.counterfoil.gate.check;

import dev.counterfoil.core.canary.Trigger;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.gate.records.RepeatKey;
import dev.counterfoil.index.Agents;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.LiveCache;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.CanaryHit;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reports a check that asks about paying one of the caller's own canaries. The answer is the same as for any payee. */
@Singleton
class Tripwire {
    private final Pool pool;
    private final Agents agents;
    private final LiveCache<Long, Map<Address, UUID>> plants;

    Tripwire(Pool pool, Agents agents, Notifications notifications) {
        this.pool = pool;
        this.agents = agents;
        this.plants = new LiveCache<>(notifications, 100_000, this::load);
        notifications.on(CanaryHit.PLANTS_CHANGED, operator -> plants.drop(Long.valueOf(operator)));
    }

    /** It comes first, so that a request which is then refused, as for its token, still counts. */
    Uni<Void> check(Caller caller, CheckRequest request, @Nullable RepeatKey repeatKey) {
        Long operator = caller.operatorId();
        if (operator == null) {
            return Uni.createFrom().voidItem();
        }
        return plants.get(operator).chain(own -> {
            UUID plant = own.get(request.payee().address());
            if (plant == null) {
                return Uni.createFrom().voidItem();
            }
            String key = String.valueOf(repeatKey == null ? UUID.randomUUID() : repeatKey.id());
            return payer(caller, request)
                    .chain(payer -> new CanaryHit(plant, key, Trigger.GATE_CHECK, detail(payer, request)).report(pool));
        });
    }

    private Uni<String> payer(Caller caller, CheckRequest request) {
        Long agentId = caller.agentId();
        String named = Objects.requireNonNullElse(request.agent(), "");
        return agentId == null
                ? Uni.createFrom().item(Names.isName(named) ? "agent " + named : "an agent")
                : agents.enrolled(agentId).map(agent -> "agent " + agent.name());
    }

    private static String detail(String payer, CheckRequest request) {
        return "The Gate was asked whether %s may pay it%s%s."
                .formatted(
                        payer,
                        request.amountUsd() == null ? "" : " $" + request.amountUsd(),
                        request.dryRun() ? ", as a dry run" : "");
    }

    private Uni<Map<Address, UUID>> load(Long operator) {
        return Sql.of("select address, id from canary.payee where operator_id = $1")
                .with(operator)
                .list(pool, row -> Map.entry(Sql.address(row, "address"), row.getUUID("id")))
                .map(rows -> rows.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}

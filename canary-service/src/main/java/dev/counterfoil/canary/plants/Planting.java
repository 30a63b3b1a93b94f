package dev.counterfoil.canary.plants;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.canary.CanaryConfig;
import dev.counterfoil.canary.fires.Fire;
import dev.counterfoil.canary.fires.Fires;
import dev.counterfoil.canary.sweep.Baselines;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.canary.PublicPart;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.CanaryHit;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Registers and retires canaries, each with its record. Calls block. */
@Singleton
class Planting {
    private final Recorder recorder;
    private final Notifications notifications;
    private final Chains chains;
    private final int most;

    @RegisterForReflection
    record Change(
            @Nullable UUID byToken, UUID canary, @Nullable NewCanary planted) {}

    Planting(Recorders recorders, Notifications notifications, Chains chains, CanaryConfig config) {
        this.recorder = recorders.of(Fires.WRITER);
        this.notifications = notifications;
        this.chains = chains;
        this.most = config.maxPerOperator();
    }

    /** The same request again gives the same canary. */
    UUID register(Caller caller, NewCanary request) {
        long operator = caller.operatorAs(Role.OPERATOR);
        Address address = request.part().address();
        Baselines baselines = Baselines.read(
                address == null ? List.of() : chains.all(), Objects.requireNonNullElse(address, Address.ZERO));
        return edit(operator, transaction -> Canaries.matching(operator, request.part())
                .first(transaction, row -> row)
                .chain(earlier -> earlier.isPresent()
                        ? Uni.createFrom().item(Outcome.unrecorded(same(earlier.get(), request)))
                        : insert(transaction, operator, request)
                                .call(id -> baselines.store(transaction, id))
                                .map(id -> Outcome.of(id, entry(caller, "canary.planted", id, request)))));
    }

    void retire(Caller caller, UUID id) {
        long operator = caller.operatorAs(Role.OPERATOR);
        edit(operator, transaction -> Sql.of(
                        "update canary.plant set retired_at = now() where id = $1 and operator_id = $2 and retired_at is null")
                .with(id, operator)
                .run(transaction)
                .map(changed -> changed == 0
                        ? Outcome.unrecorded(id)
                        : Outcome.of(id, entry(caller, "canary.retired", id, null))));
    }

    /** One operator's edits run one at a time, so that its limit is exact. */
    private UUID edit(long operator, Function<SqlClient, Uni<Outcome<UUID>>> work) {
        UUID id = await(recorder.edit(
                transaction -> Sql.of("select pg_advisory_xact_lock(hashtext('canary.plants'), $1::bigint::int)")
                        .with(operator)
                        .run(transaction)
                        .call(() -> Notifications.send(transaction, CanaryHit.PLANTS_CHANGED, operator))
                        .chain(() -> work.apply(transaction))));
        notifications.deliver(CanaryHit.PLANTS_CHANGED, operator);
        return id;
    }

    private static UUID same(Row earlier, NewCanary request) {
        Canary known = Canary.of(earlier, List.of(), null, null);
        if (known.kind() != request.kind()
                || !known.label().equals(request.label())
                || !new PublicPart(known.address(), known.sha256(), known.name()).equals(request.part())
                || !Objects.equals(known.pauseAgent(), request.pauseAgent())) {
            throw Code.CONFLICT.because(
                    "this decoy is already your canary " + known.id() + "; retire that one to change it");
        }
        return known.id();
    }

    private Uni<UUID> insert(SqlClient transaction, long operator, NewCanary request) {
        UUID id = recorder.newId(Instant.now());
        PublicPart part = request.part();
        return Sql.of("""
                        select (select count(*) from canary.plant where operator_id = $1 and retired_at is null) planted,
                               (select id from gate.agent where operator_id = $1 and name = $2) agent""")
                .with(operator, request.pauseAgent())
                .one(transaction, row -> row)
                .invoke(found -> admit(found, request))
                .chain(found -> Sql.of("insert into canary.plant values ($1, $2, $3, $4, $5, $6, $7, $8, now())")
                        .with(id, operator, request.kind(), request.label(), part.address())
                        .with(part.sha256() == null ? null : part.sha256().text(), part.name(), found.getLong("agent"))
                        .run(transaction))
                .replaceWith(id);
    }

    private void admit(Row found, NewCanary request) {
        if (found.getLong("planted") >= most) {
            throw Code.CONFLICT.because("you have the most canaries allowed, " + most
                    + "; retire one, or have the admin raise COUNTERFOIL_CANARY_MAX_PER_OPERATOR");
        } else if (request.pauseAgent() != null && found.getLong("agent") == null) {
            throw Code.NOT_FOUND.because("pause_agent: you have enrolled no agent of that name");
        }
    }

    private Entry entry(Caller caller, String kind, UUID canary, @Nullable NewCanary planted) {
        return new Entry(
                recorder.newId(Instant.now()),
                new Entry.Kind(kind, 1),
                new Entry.Filing(caller.operatorId(), Fire.subject(canary), null),
                List.of(),
                new Change(caller.tokenId(), canary, planted));
    }
}

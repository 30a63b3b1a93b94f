package dev.counterfoil.signer.book;

import dev.counterfoil.core.pay.Approval;
import dev.counterfoil.core.pay.Judgement;
import dev.counterfoil.core.pay.Order;
import dev.counterfoil.core.pay.Payment;
import dev.counterfoil.core.pay.State;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Lane;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Every payment. Whatever it hands back is durable, with its record. */
@Singleton
@RegisterForReflection(targets = {Payment.class, Order.class, Judgement.class, Approval.class, State.class})
public class Book {
    private static final Entry.Kind UNPAYABLE = new Entry.Kind("payment.unpayable", 1);
    private static final UUID AFTER_ALL = new UUID(Long.MAX_VALUE, 0);

    private final Pool pool;
    private final Recorder recorder;
    private final Lane<Kept, Payment> opening;
    private final Lane<Moving.Move, Payment> moving;
    private final Lane<Outcome<UUID>, UUID> notes;

    Book(Pool pool, Recorders recorders, MeterRegistry metrics) {
        this.pool = pool;
        this.recorder = recorders.of("signer");
        this.opening = recorder.lane(new Opening());
        this.moving = recorder.lane(new Moving(recorder, metrics));
        this.notes = recorder.lane();
    }

    public UUID newId() {
        return recorder.newId(Instant.now());
    }

    /** Gives this payment, or the earlier one that its request repeats. */
    public Uni<Payment> open(Kept asked) {
        return opening.submit(asked);
    }

    /** Gives the payment as it stands after the rule, which sees it as it stood under the lock. */
    public Uni<Payment> move(UUID payment, UnaryOperator<Payment> rule) {
        return moving.submit(new Moving.Move(payment, rule));
    }

    /** Records a challenge that had no offer that we can pay, and gives the record's id. */
    public Uni<UUID> unpayable(long operator, long agentId, String why) {
        UUID id = newId();
        var filing = new Entry.Filing(operator, Long.toString(agentId), null);
        return notes.submit(Outcome.of(id, new Entry(id, UNPAYABLE, filing, List.of(), Map.of("reason", why))));
    }

    /** An agent key finds only its own. */
    public Uni<Payment> find(Caller caller, UUID id) {
        return Sql.of(
                        "select * from pay.payment where id = $1 and operator_id = $2 and agent_id = coalesce($3, agent_id)")
                .with(id, caller.operatorId(), caller.agentId())
                .first(pool, row -> Kept.of(row).payment())
                .map(found -> found.orElseThrow(() -> Code.NOT_FOUND.because("id: you have no such payment")));
    }

    /** Newest first. */
    public Uni<List<Payment>> list(
            Caller caller, @Nullable String agent, @Nullable State state, @Nullable UUID before, int limit) {
        return Sql.of("""
                        select * from pay.payment
                        where operator_id = $1 and agent_id = coalesce($2, agent_id) and id < $3
                          and ($4::text is null or agent_id = (select id from gate.agent where operator_id = $1 and name = $4))
                          and ($5::text is null or state = $5)
                        order by id desc limit $6""")
                .with(
                        caller.operatorId(),
                        caller.agentId(),
                        Objects.requireNonNullElse(before, AFTER_ALL),
                        agent,
                        state,
                        limit)
                .listPlannedAfresh(pool, row -> Kept.of(row).payment());
    }

    public Uni<Long> awaitingApproval(long agentId) {
        return Sql.of("select count(*) from pay.payment where state = 'pending' and due_at > now() and agent_id = $1")
                .with(agentId)
                .one(pool, row -> row.getLong(0));
    }
}

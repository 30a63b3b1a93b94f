package dev.counterfoil.signer.book;

import dev.counterfoil.core.pay.Order;
import dev.counterfoil.core.pay.Payment;
import dev.counterfoil.core.pay.State;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.Alert;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Step;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Moves payments on under their row locks, with a record of each change and an alert for each that needs approval. */
final class Moving implements Step<Moving.Move, Payment> {
    private final Recorder recorder;
    private final MeterRegistry metrics;

    record Move(UUID payment, UnaryOperator<Payment> rule) {}

    Moving(Recorder recorder, MeterRegistry metrics) {
        this.recorder = recorder;
        this.metrics = metrics;
    }

    @Override
    public Uni<Result<Payment>> run(SqlClient transaction, List<Move> moves) {
        return Sql.of("select * from pay.lock_payments($1)")
                .column(moves, Move::payment)
                .list(transaction, Kept::of)
                .map(locked -> move(moves, locked));
    }

    private Result<Payment> move(List<Move> moves, List<Kept> locked) {
        Map<UUID, Kept> current = new HashMap<>();
        locked.forEach(kept -> current.put(kept.payment().id(), kept));
        Map<UUID, Kept> changed = new HashMap<>();
        List<Alert> alerts = new ArrayList<>();
        List<Outcome<Payment>> outcomes = new ArrayList<>();
        Instant now = Instant.now();
        for (Move move : moves) {
            Kept before = Objects.requireNonNull(current.get(move.payment), "no payment is ever deleted");
            Payment moved = move.rule.apply(before.payment());
            if (moved.equals(before.payment())) {
                outcomes.add(Outcome.unrecorded(moved));
                continue;
            }
            UUID record = recorder.newId(now);
            Kept after = before.with(moved.recordedAs(record));
            current.put(move.payment, after);
            changed.put(move.payment, after);
            outcomes.add(Outcome.of(after.payment(), after.entry()));
            if (moved.state() != before.payment().state()) {
                metrics.counter(
                                "counterfoil.signer.payments",
                                "state",
                                moved.state().word())
                        .increment();
                if (moved.state() == State.PENDING) {
                    alerts.add(alert(after, record, now));
                }
            }
        }
        Sql storing = Kept.storing(changed.values());
        return new Result<>(outcomes, alerts.isEmpty() ? List.of(storing) : List.of(storing, Alert.inserting(alerts)));
    }

    private static Alert alert(Kept kept, UUID record, Instant now) {
        Payment payment = kept.payment();
        Order order = payment.order();
        return new Alert(
                "approval",
                record.toString(),
                kept.operator(),
                order.chain(),
                Long.toString(kept.agentId()),
                record,
                now,
                "%s wants to pay $%s to %s, and the Gate warns: %s. Payment %s awaits approval until %s."
                        .formatted(
                                order.agent(),
                                order.amountUsd(),
                                order.payee(),
                                Objects.requireNonNull(payment.gate()).explanation(),
                                payment.id(),
                                payment.dueAt()),
                order.resource());
    }
}

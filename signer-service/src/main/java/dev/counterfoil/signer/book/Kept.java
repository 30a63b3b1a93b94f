package dev.counterfoil.signer.book;

import dev.counterfoil.core.pay.Payment;
import dev.counterfoil.core.pay.State;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.Entry;
import io.vertx.mutiny.sqlclient.Row;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A payment with whose it is and how it is found again.
 *
 * @param request a digest of the agent and what it asked, with its idempotency key if it is {@code keyed}
 */
public record Kept(long operator, long agentId, Bytes32 request, boolean keyed, Payment payment) {
    private static final Map<State, Entry.Kind> KINDS = Stream.of(State.values())
            .collect(Collectors.toMap(state -> state, state -> new Entry.Kind("payment." + state.word(), 1)));

    public static Kept of(Row row) {
        return new Kept(
                row.getLong("operator_id"),
                row.getLong("agent_id"),
                Sql.word(row, "request"),
                row.getBoolean("keyed"),
                Json.read(Sql.bytes(row, "body"), Payment.class));
    }

    Kept with(Payment moved) {
        return new Kept(operator, agentId, request, keyed, moved);
    }

    /** The record of its newest step. */
    Entry entry() {
        return new Entry(
                payment.records().get(payment.records().size() - 1),
                Objects.requireNonNull(KINDS.get(payment.state())),
                new Entry.Filing(operator, Long.toString(agentId), null),
                List.of(),
                payment);
    }

    /** Stores these as they now stand, whether or not they are new. */
    static Sql storing(Collection<Kept> rows) {
        return Sql.of("""
                        insert into pay.payment select
                            unnest($1::uuid[]), unnest($2::bigint[]), unnest($3::bigint[]), unnest($4::bigint[]),
                            unnest($5::timestamptz[]), unnest($6::timestamptz[]), unnest($7::boolean[]), unnest($8::text[]),
                            unnest($9::bytea[]), unnest($10::bytea[]), unnest($11::bytea[]), unnest($12::bytea[])
                        on conflict (id) do update set (due_at, repeated_until, state, body)
                            = (excluded.due_at, excluded.repeated_until, excluded.state, excluded.body)""")
                .column(rows, row -> row.payment.id())
                .column(rows, Kept::operator)
                .column(rows, Kept::agentId)
                .column(rows, row -> row.payment.order().chain())
                .column(rows, row -> row.payment.dueAt())
                .column(rows, row -> row.payment.repeatedUntil(row.keyed))
                .column(rows, Kept::keyed)
                .column(rows, row -> row.payment.state())
                .column(rows, Kept::request)
                .column(rows, row -> row.payment.order().wallet())
                .column(rows, row -> row.payment.order().nonce())
                .column(rows, row -> Json.write(row.payment));
    }
}

package dev.counterfoil.signer.book;

import dev.counterfoil.core.pay.Payment;
import dev.counterfoil.core.pay.State;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Step;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stores each new payment, and so its nonce, unless its request repeats an earlier one. */
final class Opening implements Step<Kept, Payment> {
    @Override
    public Uni<Result<Payment>> run(SqlClient transaction, List<Kept> asked) {
        return Sql.of("select * from pay.lock_requests($1)")
                .with(asked.stream()
                        .map(Kept::request)
                        .distinct()
                        .sorted(Comparator.comparing(Bytes32::hex))
                        .toList())
                .list(transaction, Kept::of)
                .map(found -> open(asked, found));
    }

    private static Result<Payment> open(List<Kept> asked, List<Kept> found) {
        Map<Bytes32, Payment> earlier = new HashMap<>();
        // Of several that wait under one request, one that can be signed goes first.
        found.forEach(kept -> earlier.merge(
                kept.request(),
                kept.payment(),
                (older, newer) -> older.state() != State.APPROVED && newer.state() == State.APPROVED ? newer : older));
        List<Kept> fresh = new ArrayList<>();
        List<Outcome<Payment>> outcomes = new ArrayList<>();
        for (Kept each : asked) {
            Payment repeated = earlier.get(each.request());
            if (repeated != null) {
                outcomes.add(Outcome.unrecorded(repeated));
                continue;
            }
            if (each.keyed()) {
                earlier.put(each.request(), each.payment());
            }
            fresh.add(each);
            outcomes.add(Outcome.of(each.payment(), each.entry()));
        }
        return new Result<>(outcomes, List.of(Kept.storing(fresh)));
    }
}

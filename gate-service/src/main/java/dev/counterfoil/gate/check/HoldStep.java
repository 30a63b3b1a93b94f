package dev.counterfoil.gate.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Usage;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.gate.budget.Books;
import dev.counterfoil.gate.budget.Budgets;
import dev.counterfoil.gate.budget.Hold;
import dev.counterfoil.gate.budget.Spender;
import dev.counterfoil.gate.records.RepeatKey;
import dev.counterfoil.gate.records.Repeats;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Step;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides the checks that need their operator's lock: those under a budget, and those that may be repeats. */
@Singleton
class HoldStep implements Step<Case, HoldStep.Decided> {
    private final Budgets budgets;
    private final Repeats repeats;

    /** A new answer, or only the id of the one that this request was given before. */
    record Decided(UUID id, @Nullable Answer answer) {}

    HoldStep(Budgets budgets, Repeats repeats) {
        this.budgets = budgets;
        this.repeats = repeats;
    }

    /** Lock, read, decide each in order of arrival, write. The holds commit with the records, or neither does. */
    @Override
    public Uni<Result<Decided>> run(SqlClient transaction, List<Case> cases) {
        Set<Long> operators = new HashSet<>();
        List<Budgets.Need> needs = new ArrayList<>();
        List<UUID> namedHolds = new ArrayList<>();
        Map<Bytes32, Long> signing = new HashMap<>();
        List<Bytes32> repeatKeys = new ArrayList<>();
        for (Case each : cases) {
            operators.add(Objects.requireNonNullElse(each.ask().caller().operatorId(), 0L));
            Spender spender = each.spender();
            if (spender != null) {
                each.policy().policy().windows().forEach(window -> needs.add(new Budgets.Need(spender, window)));
                if (each.ask().request().signing() != null) {
                    signing.put(each.ask().request().nonce(), spender.agentId());
                }
            }
            if (each.ask().request().hold() != null) {
                namedHolds.add(each.ask().request().hold());
            }
            if (each.ask().repeatKey() != null) {
                repeatKeys.add(each.ask().repeatKey().id());
            }
        }
        return budgets.open(transaction, operators, needs)
                .call(books -> books.read(transaction, namedHolds))
                .call(books -> books.readSigners(transaction, signing))
                .chain(books ->
                        repeats.find(transaction, repeatKeys).map(answered -> decideAll(cases, books, answered)));
    }

    private static Result<Decided> decideAll(List<Case> cases, Books books, Map<Bytes32, byte[]> answered) {
        Map<Bytes32, byte[]> fresh = new HashMap<>();
        List<Outcome<Decided>> outcomes = new ArrayList<>(cases.size());
        for (Case each : cases) {
            // A pause blocks even a repeat, and is not what the repeat should hear once it is lifted.
            RepeatKey key = each.paused() ? null : each.ask().repeatKey();
            UUID earlier =
                    key == null ? null : stillStanding(fresh.getOrDefault(key.id(), answered.get(key.id())), each);
            if (earlier != null) {
                outcomes.add(Outcome.unrecorded(new Decided(earlier, null)));
                continue;
            }
            if (key != null) {
                fresh.put(key.id(), each.ask().id().toString().getBytes(UTF_8));
            }
            Outcome<Answer> decided = decide(each, books);
            outcomes.add(new Outcome<>(new Decided(each.ask().id(), decided.answer()), decided.entries()));
        }
        List<Sql> writes = new ArrayList<>(books.writes());
        if (!fresh.isEmpty()) {
            writes.add(Repeats.keeping(fresh));
        }
        return new Result<>(outcomes, writes);
    }

    /** An answer is repeated only for as long as a hold lasts. After that its money may be gone, or its payee frozen. */
    private static @Nullable UUID stillStanding(byte @Nullable [] stored, Case repeat) {
        UUID id = stored == null ? null : UUID.fromString(new String(stored, UTF_8));
        return id != null
                        && RecordIds.time(id)
                                .plus(Budgets.HOLD_LIFE)
                                .isAfter(repeat.ask().now())
                ? id
                : null;
    }

    private static Outcome<Answer> decide(Case asked, Books books) {
        Spender spender = asked.spender();
        if (spender == null) {
            return asked.decideUnbudgeted();
        }
        Case.Ask ask = asked.ask();
        Hold named = ask.request().signing() == null
                ? books.open(ask.request().hold())
                : books.signers(ask.request().nonce());
        Hold earlier = named != null && asked.mayReplace(named) ? named : null;
        Case.Ruling ruling = asked.judge(window -> {
            Usage usage = books.usage(spender, window);
            return earlier != null && usage instanceof Usage.Known known ? known.releasing(earlier.amount()) : usage;
        });
        if (ruling.verdict().decision() == Level.BLOCK || ask.request().dryRun()) {
            return asked.outcome(ruling, null, null);
        }
        Hold hold = asked.hold(spender, ruling.verdict(), earlier);
        if (earlier != null) {
            books.release(earlier);
        }
        books.add(hold);
        return asked.outcome(ruling, hold, earlier);
    }
}

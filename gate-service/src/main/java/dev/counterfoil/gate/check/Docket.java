package dev.counterfoil.gate.check;

import dev.counterfoil.core.policy.Level;
import dev.counterfoil.recorder.Lane;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** Has each case decided and recorded, in that order, and only then gives its answer. */
@Singleton
class Docket {
    private final Recorder recorder;
    private final CheckStore store;
    private final Lane<Outcome<Answer>, Answer> decided;
    private final Lane<Case, HoldStep.Decided> underLock;
    private final Map<Level, Counter> decisions = new EnumMap<>(Level.class);

    Docket(Recorders recorders, HoldStep holds, CheckStore store, MeterRegistry metrics) {
        this.recorder = recorders.of("gate");
        this.store = store;
        this.decided = recorder.lane();
        this.underLock = recorder.lane(holds);
        for (Level level : Level.values()) {
            decisions.put(
                    level,
                    metrics.counter(
                            "counterfoil.gate.checks", "decision", level.name().toLowerCase(Locale.ROOT)));
        }
    }

    UUID newId(Instant now) {
        return recorder.newId(now);
    }

    Uni<Answer> decide(Case asked) {
        if (asked.spender() == null && asked.ask().repeatKey() == null) {
            return decided.submit(asked.decideUnbudgeted()).invoke(this::count);
        }
        return underLock.submit(asked).chain(result -> {
            Answer answer = result.answer();
            return answer == null
                    ? store.find(asked.ask().caller(), result.id())
                    : Uni.createFrom().item(answer).invoke(this::count);
        });
    }

    private void count(Answer answer) {
        Objects.requireNonNull(decisions.get(answer.decision())).increment();
    }
}

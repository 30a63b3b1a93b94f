package dev.counterfoil.gate.inputs;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.inputs.Bounds;
import dev.counterfoil.core.inputs.Bundle;
import dev.counterfoil.core.inputs.InputGate;
import dev.counterfoil.core.inputs.InputRules;
import dev.counterfoil.core.inputs.Result;
import dev.counterfoil.core.inputs.RulesDocument;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.gate.records.RepeatKey;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.platform.problem.Problems;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Judges a bundle on a worker thread, records the result, and only then gives it. */
@Singleton
class InputChecks {
    private static final Bounds WITH_TOKEN = new Bounds(Problems.LARGEST_BODY, 10_000);

    /** A record is kept for good, so a stranger's has to be small. */
    private static final Bounds ANONYMOUS = new Bounds(16 * 1024, 100);

    /** A record is several times the size of its bundle, so the recorder's limit on their number is not enough. */
    private static final int BYTES_AT_ONCE = 16 * 1024 * 1024;

    private final RulesStore rules;
    private final InputRecords records;
    private final MeterRegistry metrics;
    private final Semaphore room = new Semaphore(BYTES_AT_ONCE);

    record Ask(
            Caller caller,
            List<String> require,
            @Nullable String rules,
            @Nullable RepeatKey repeatKey) {
        Bounds bounds() {
            return caller.role() == null ? ANONYMOUS : WITH_TOKEN;
        }
    }

    InputChecks(RulesStore rules, InputRecords records, MeterRegistry metrics) {
        this.rules = rules;
        this.records = records;
        this.metrics = metrics;
    }

    /** The answer, as JSON. */
    Uni<byte[]> check(Ask ask, byte[] body) {
        int size = body.length;
        if (ask.caller().is(Role.AUDITOR)) {
            throw Code.FORBIDDEN.because(
                    "an auditor token only reads; the input gate needs an operator token or an agent key");
        } else if (size > ask.bounds().bytes()) {
            throw Code.BODY_TOO_LARGE.because("without a token, a bundle is at most " + ANONYMOUS.bytes() + " bytes");
        }
        return Uni.createFrom().deferred(() -> {
            if (!room.tryAcquire(size)) {
                throw Code.OVERLOADED.because("more bundles are being judged than there is room for; try again");
            }
            return Uni.createFrom()
                    .deferred(() -> rules.applying(ask.caller(), ask.rules())
                            .emitOn(Infrastructure.getDefaultWorkerPool())
                            .chain(document -> judgeAndRecord(ask, body, document)))
                    .onTermination()
                    .invoke(() -> room.release(size));
        });
    }

    private Uni<byte[]> judgeAndRecord(Ask ask, byte[] body, Optional<RulesDocument> document) {
        var bundle = Bundle.read(body, Instant.now().truncatedTo(ChronoUnit.MILLIS), ask.bounds());
        Result result = InputGate.judge(bundle, document.map(InputRules::of).orElse(InputRules.NONE), ask.require());
        var judgement = new Judgement(result, ask.caller().tokenId(), ask.require(), bundle.rows());
        InputRecords.Pending record = records.prepare(ask.caller(), judgement, document, ask.repeatKey());
        byte[] answer = Json.write(new Judgement.InputsAnswer(record.id(), result));
        Counter decisions = metrics.counter(
                "counterfoil.gate.inputs", "decision", result.decision().name().toLowerCase(Locale.ROOT));
        return records.commit(record)
                .chain(id -> id.equals(record.id())
                        ? Uni.createFrom().item(answer).invoke(() -> decisions.increment())
                        : records.answer(ask.caller(), id).map(Json::write));
    }
}

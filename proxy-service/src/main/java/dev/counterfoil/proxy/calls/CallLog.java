package dev.counterfoil.proxy.calls;

import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.platform.database.Session;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Params;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.platform.worker.Worker;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Lane;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records each call before it is forwarded, and how it ended soon after. */
@Singleton
public class CallLog {
    public static final String WRITER = "proxy";

    /** A call that ends within this has its outcome in a batch. A longer one's is filed under the call. */
    static final Duration BRIEF = Duration.ofSeconds(10);

    static final String OUTCOMES = "outcomes";

    private static final Entry.Kind CALL = new Entry.Kind("proxy.call", 1);
    private static final Entry.Kind ENDINGS = new Entry.Kind("proxy.outcomes", 1);
    private static final UUID AFTER_ALL = new UUID(Long.MAX_VALUE, 0);
    private static final int IN_A_RECORD = 500;
    private static final int IN_A_COMMIT = 20_000;

    private final Recorder recorder;
    private final Lane<Outcome<UUID>, UUID> lane;
    private final Queue<Ended> ended = new ConcurrentLinkedQueue<>();
    private final Worker writer;
    private final Counter allowed;
    private final Counter denied;

    private record Ended(long operator, Ending ending) {}

    private record Shelf(long operator, String subject) {}

    CallLog(Recorders recorders, Vertx vertx, MeterRegistry metrics) {
        this.recorder = recorders.of(WRITER);
        this.lane = recorder.lane();
        this.writer = new Worker(vertx, "Recording the outcomes of calls", Duration.ofMillis(200), this::write);
        this.allowed = metrics.counter("counterfoil.proxy.calls", "decision", "allow");
        this.denied = metrics.counter("counterfoil.proxy.calls", "decision", "deny");
    }

    /** Reads a cursor. */
    public static UUID before(@Nullable String cursor) {
        return Objects.requireNonNullElse(Params.optional("cursor", cursor, UUID::fromString), AFTER_ALL);
    }

    /** Gives the record's id once it is durable. An admitted decision is used up in the same commit, or the call fails. */
    public Uni<UUID> record(long operator, long agentId, Call call) {
        UUID id = recorder.newId(Instant.now());
        // No agent key can read a record of this subject.
        Outcome<UUID> outcome = Outcome.of(
                id, new Entry(id, CALL, new Entry.Filing(operator, "call:" + agentId, null), List.of(), call));
        (call.decision() == Call.Decision.ALLOW ? allowed : denied).increment();
        if (call.admitted() == null) {
            return lane.submit(outcome);
        }
        return recorder.edit(transaction -> Sql.of("insert into proxy.spent values ($1, $2, $3) on conflict do nothing")
                .with(operator, call.admitted(), id)
                .run(transaction)
                .chain(spent -> spent == 1
                        ? Uni.createFrom().item(outcome)
                        : Uni.createFrom()
                                .failure(Code.DENIED.because("another call has just used this admitted decision"))));
    }

    public void ended(long operator, Ending ending) {
        ended.add(new Ended(operator, ending));
    }

    /** While the database is down no call is let through, so what waits here cannot grow without bound. */
    private Uni<?> write() {
        Instant now = Instant.now();
        List<Ended> taken = Stream.generate(ended::poll)
                .limit(IN_A_COMMIT)
                .takeWhile(Objects::nonNull)
                .toList();
        if (taken.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        var entries = new ArrayList<Entry>();
        taken.stream()
                .collect(Collectors.groupingBy(
                        each -> shelf(each, now), Collectors.mapping(Ended::ending, Collectors.toList())))
                .forEach((shelf, endings) -> {
                    for (int from = 0; from < endings.size(); from += IN_A_RECORD) {
                        var batch =
                                new Ending.Batch(endings.subList(from, Math.min(endings.size(), from + IN_A_RECORD)));
                        entries.add(new Entry(
                                recorder.newId(now),
                                ENDINGS,
                                new Entry.Filing(shelf.operator, shelf.subject, null),
                                List.of(),
                                batch));
                    }
                });
        return lane.submit(new Outcome<>(AFTER_ALL, entries)).onFailure().invoke(() -> ended.addAll(taken));
    }

    private static Shelf shelf(Ended each, Instant now) {
        boolean brief = RecordIds.time(each.ending.call()).plus(BRIEF).isAfter(now);
        return new Shelf(each.operator, brief ? OUTCOMES : OUTCOMES + ":" + each.ending.call());
    }

    /** Blocks until the outcomes so far are recorded. */
    public void close() {
        writer.close();
        Session.await(write());
    }
}

package dev.counterfoil.gate.records;

import dev.counterfoil.core.value.Json;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes an edit and its record one commit, tells the caches, and answers a repeated request as it did the first. */
@Singleton
public class Edits {
    /** The subject of every record that is about no agent, as an edit's is. A check's subject sorts after it. */
    public static final String SUBJECT = "";

    private final Recorder recorder;
    private final Repeats repeats;
    private final Notifications notifications;
    private final SecureRandom random = new SecureRandom();

    @RegisterForReflection
    record Content(@Nullable UUID byToken, Object change) {}

    private record Done<R>(R answer, Edit.@Nullable Notice notice) {}

    Edits(Recorders recorders, Repeats repeats, Notifications notifications) {
        this.recorder = recorders.of("gate");
        this.repeats = repeats;
        this.notifications = notifications;
    }

    /** One operator's edits run one at a time, so the work may read, decide and then write. */
    public <R> Uni<R> apply(
            RoutingContext http, Object request, Class<R> answerType, Function<SqlClient, Uni<Edit<R>>> work) {
        Caller caller = Caller.of(http);
        RepeatKey key = RepeatKey.of(http, request);
        return recorder.<Done<R>>edit(transaction -> Sql.of(
                                "select pg_advisory_xact_lock(hashtext('gate.edits'), $1::bigint::int)")
                        .with(Objects.requireNonNullElse(caller.operatorId(), 0L))
                        .run(transaction)
                        .chain(() -> repeats.find(transaction, key == null ? List.of() : List.of(key.id())))
                        .chain(earlier -> key == null || earlier.isEmpty()
                                ? work.apply(transaction).chain(edit -> complete(transaction, caller, key, edit))
                                : repeated(key.open(earlier.values().iterator().next()), answerType)))
                .map(this::announce);
    }

    private static <R> Uni<Outcome<Done<R>>> repeated(byte[] answer, Class<R> type) {
        return Uni.createFrom().item(Outcome.unrecorded(new Done<>(Json.read(answer, type), null)));
    }

    private <R> Uni<Outcome<Done<R>>> complete(
            SqlClient transaction, Caller caller, @Nullable RepeatKey key, Edit<R> edit) {
        Edit.Notice notice = edit.notice();
        var entry = new Entry(
                recorder.newId(Instant.now()),
                new Entry.Kind(edit.kind(), 1),
                new Entry.Filing(caller.operatorId(), SUBJECT, null),
                List.of(),
                new Content(caller.tokenId(), edit.change()));
        Uni<?> kept = key == null
                ? Uni.createFrom().voidItem()
                : Repeats.keeping(Map.of(key.id(), key.seal(Json.write(edit.answer()), random)))
                        .run(transaction);
        return kept.call(() -> notice == null
                        ? Uni.createFrom().voidItem()
                        : Notifications.send(transaction, notice.topic(), notice.key()))
                .replaceWith(Outcome.of(new Done<>(edit.answer(), notice), entry));
    }

    private <R> R announce(Done<R> done) {
        Edit.Notice notice = done.notice();
        if (notice != null) {
            notifications.deliver(notice.topic(), notice.key());
        }
        return done.answer();
    }
}

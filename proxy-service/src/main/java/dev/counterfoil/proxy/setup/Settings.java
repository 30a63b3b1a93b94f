package dev.counterfoil.proxy.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.log.Envelope;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.proxy.calls.CallLog;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stores versions of connections and rules. Each change commits with its record, and every replica hears of it. */
@Singleton
class Settings {
    private static final int MOST_OF_A_KIND = 200;

    /** One that is removed and set again goes to the end of the order. */
    private static final String WRITE = """
            insert into proxy.setting as s (operator_id, kind, name, version, document, sealed) values ($1, $2, $3, 1, $4, $5)
            on conflict (operator_id, kind, name) do update
            set version = s.version + 1, document = excluded.document, sealed = excluded.sealed,
                position = case when s.document is null then excluded.position else s.position end
            returning version""";

    private final Pool pool;
    private final Recorder recorder;
    private final Notifications notifications;

    enum Kind {
        CONNECTION,
        RULE;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Stored(
            Kind kind,
            String name,
            int version,
            JsonNode document,
            @Nullable Buffer sealed) {
        static Stored of(Row row) {
            return new Stored(
                    Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT)),
                    row.getString("name"),
                    row.getInteger("version"),
                    Json.read(Sql.bytes(row, "document"), JsonNode.class),
                    row.getDelegate().getBuffer("sealed"));
        }

        JsonNode view() {
            return Settings.view(name, version, document);
        }
    }

    /** A new version's content. Both are null to remove it. */
    record Draft(@Nullable Object document, @Nullable Buffer sealed) {}

    @RegisterForReflection
    record Change(
            @Nullable UUID byToken,
            String name,
            int version,
            @Nullable JsonNode document) {}

    Settings(Pool pool, Recorders recorders, Notifications notifications) {
        this.pool = pool;
        this.recorder = recorders.of(CallLog.WRITER);
        this.notifications = notifications;
    }

    /** In their order. */
    Uni<Page<JsonNode>> list(Caller caller, Kind kind) {
        return all(pool, reader(caller), kind).map(all -> new Page<>(all, null).map(Stored::view));
    }

    Uni<Stored> find(Caller caller, Kind kind, String name) {
        return all(pool, reader(caller), kind)
                .map(all -> named(all, Names.parse("name", name)).orElseThrow(() -> unknown(kind)));
    }

    /** Newest first. */
    Uni<Page<JsonNode>> versions(Caller caller, Kind kind, String name, @Nullable String cursor) {
        int size = Page.limit(null);
        return Sql.of(
                        "select body from ledger.proxy_record where operator_id = $1 and subject = $2 and id < $3 order by id desc limit $4")
                .with(reader(caller), kind.word() + ":" + Names.parse("name", name), CallLog.before(cursor), size + 1)
                .list(pool, row -> Envelope.read(Sql.bytes(row, "body"), Change.class))
                .map(found -> Page.of(found, size, Envelope::id)
                        .map(record -> view(record.content().name, record.content().version, record.content().document)
                                .put("id", record.id().toString())
                                .put("at", RecordIds.time(record.id()).toString())));
    }

    /** One operator's changes run one at a time. The draft is given the present version, if there is one. */
    Uni<JsonNode> write(Caller caller, Kind kind, String given, Function<Optional<Stored>, Draft> drafting) {
        long operator = caller.operatorAs(Role.OPERATOR);
        String name = Names.parse("name", given);
        return recorder.<JsonNode>edit(transaction -> Sql.of(
                                "select pg_advisory_xact_lock(hashtext('proxy.settings'), $1::bigint::int)")
                        .with(operator)
                        .run(transaction)
                        .call(() -> Notifications.send(transaction, Setups.CHANGED, operator))
                        .chain(() -> all(transaction, operator, kind))
                        .map(all -> admitted(kind, all, named(all, name), drafting))
                        .chain(draft -> store(transaction, caller, kind, name, draft)))
                .invoke(() -> notifications.deliver(Setups.CHANGED, operator));
    }

    Uni<JsonNode> remove(Caller caller, Kind kind, String name) {
        return write(caller, kind, name, present -> present.map(any -> new Draft(null, null))
                .orElseThrow(() -> unknown(kind)));
    }

    private static Draft admitted(
            Kind kind, List<Stored> all, Optional<Stored> present, Function<Optional<Stored>, Draft> drafting) {
        Draft draft = drafting.apply(present);
        if (present.isEmpty() && all.size() >= MOST_OF_A_KIND) {
            throw Code.CONFLICT.because(
                    "you have the most " + kind.word() + "s allowed, " + MOST_OF_A_KIND + "; remove one");
        }
        return draft;
    }

    private Uni<Outcome<JsonNode>> store(SqlClient transaction, Caller caller, Kind kind, String name, Draft draft) {
        JsonNode document = draft.document == null ? null : Json.MAPPER.valueToTree(draft.document);
        UUID id = recorder.newId(Instant.now());
        return Sql.of(WRITE)
                .with(caller.operatorId(), kind, name, document == null ? null : Json.write(document), draft.sealed)
                .one(transaction, row -> row.getInteger(0))
                .map(version -> Outcome.of(
                        view(name, version, document).put("id", id.toString()),
                        new Entry(
                                id,
                                new Entry.Kind("proxy." + kind.word(), 1),
                                new Entry.Filing(caller.operatorId(), kind.word() + ":" + name, null),
                                List.of(),
                                new Change(caller.tokenId(), name, version, document))));
    }

    /** One flat object, whose fields are those that were set. */
    private static ObjectNode view(String name, int version, @Nullable JsonNode document) {
        ObjectNode view = Json.MAPPER.createObjectNode().put("name", name).put("version", version);
        if (document == null) {
            return view.put("removed", true);
        } else if (document.get("terms") instanceof ObjectNode terms) {
            view.setAll(terms);
        }
        return view.<ObjectNode>setAll((ObjectNode) document).without("terms");
    }

    private static Uni<List<Stored>> all(SqlClient client, long operator, Kind kind) {
        return Sql.of(
                        "select * from proxy.setting where operator_id = $1 and kind = $2 and document is not null order by position")
                .with(operator, kind)
                .list(client, Stored::of);
    }

    private static Optional<Stored> named(List<Stored> all, String name) {
        return all.stream().filter(each -> each.name.equals(name)).findFirst();
    }

    private static long reader(Caller caller) {
        return caller.operatorAs(Role.OPERATOR, Role.AUDITOR);
    }

    private static Problem unknown(Kind kind) {
        return Code.NOT_FOUND.because("name: you have no such " + kind.word());
    }
}

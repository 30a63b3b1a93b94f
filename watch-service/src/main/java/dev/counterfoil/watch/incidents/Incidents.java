package dev.counterfoil.watch.incidents;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.index.Subject;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import dev.counterfoil.watch.standing.Standings;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads and closes incidents. One that a caller may not see is answered like one that does not exist. */
@Singleton
@RegisterForReflection(targets = Incidents.Closing.class)
public class Incidents {
    private static final Entry.Kind CLOSING = new Entry.Kind("incident.closed", 1);
    private static final UUID AFTER_ALL = new UUID(-1, -1);

    private static final String ROWS = """
            select *, (select reference from watch.agent where subject = i.subject) from watch.incident_state i
            """;
    private static final String PAGE =
            "(" + ROWS + "where %s and id < $1 and ($2::text is null or state = $2) order by id desc limit $3)";

    private final Pool pool;
    private final Recorder recorder;

    /** Which incidents of a list are meant. Lists run from the one opened last. */
    public record Query(
            Incident.@Nullable State state, @Nullable UUID before, int size) {}

    /** The record of a person's note, with the id of their token. */
    record Closing(UUID incident, String note, @Nullable UUID by) {}

    Incidents(Pool pool, Recorders recorders) {
        this.pool = pool;
        this.recorder = recorders.of("watch");
    }

    Uni<Page<Incident>> of(Subject subject, Query query) {
        return of(pool, subject, query);
    }

    public static Uni<Page<Incident>> of(SqlClient client, Subject subject, Query query) {
        return page(client, sql(PAGE.formatted("subject = $4"), query).with(subject.key()), query);
    }

    /** The public ones, among the caller's own. */
    Uni<Page<Incident>> seenBy(Caller caller, long chainId, Query query) {
        Long agent = caller.agentId();
        String both = PAGE.formatted("chain_id = $4 and operator_id is null") + " union all "
                + PAGE.formatted("chain_id = $4 and operator_id = $5 and ($6::text is null or subject = $6)")
                + " order by id desc limit $3";
        return page(
                pool,
                sql(both, query)
                        .with(chainId, caller.operatorId(), agent == null ? null : Subject.enrolledKey(chainId, agent)),
                query);
    }

    Uni<Incident> one(Caller caller, UUID id) {
        return find(pool, caller, id).map(Incident::of);
    }

    /** Closing again with the same note changes nothing, so a request is safe to repeat. */
    Uni<Incident> close(Caller caller, UUID id, String note) {
        return recorder.edit(transaction -> Standings.lock(transaction)
                .chain(() -> find(transaction, caller, id))
                .chain(row -> {
                    if (row.getLong("operator_id") == null && !caller.is(Role.ADMIN)) {
                        throw Code.FORBIDDEN.because("a public agent's incident is closed by an admin");
                    }
                    Incident incident = Incident.of(row);
                    if (incident.state() == Incident.State.OPEN) {
                        return append(transaction, caller, row, note);
                    } else if (incident.state() == Incident.State.CLOSED && note.equals(row.getString("note"))) {
                        return Uni.createFrom().item(Outcome.unrecorded(incident));
                    }
                    throw Code.CONFLICT.because("this incident is already " + row.getString("state"));
                }));
    }

    private Uni<Outcome<Incident>> append(SqlClient transaction, Caller caller, Row incident, String note) {
        Instant now = Instant.now();
        UUID id = incident.getUUID("id");
        UUID noteId = recorder.newId(now);
        String subject = incident.getString("subject");
        var filing = new Entry.Filing(incident.getLong("operator_id"), subject, null);
        var record = new Entry(noteId, CLOSING, filing, List.of(), new Closing(id, note, caller.tokenId()));
        Sql noting = Sql.of(
                        "insert into watch.incident_note (incident_id, state, note, record_id, at) values ($1, 'closed', $2, $3, $4)")
                .with(id, note, noteId, now);
        return Standings.change(
                        transaction, incident.getLong("chain_id"), List.of(noting, Standings.refresh(List.of(subject))))
                .chain(() -> find(transaction, caller, id))
                .map(row -> Outcome.of(Incident.of(row), record));
    }

    private static Uni<Row> find(SqlClient client, Caller caller, UUID id) {
        return Sql.of(ROWS + "where id = $1").with(id).first(client, row -> row).map(found -> found.filter(
                        row -> maySee(caller, row))
                .orElseThrow(() -> Code.NOT_FOUND.because("id: there is no such incident")));
    }

    private static boolean maySee(Caller caller, Row incident) {
        Long operator = incident.getLong("operator_id");
        if (operator == null) {
            return true;
        }
        Long agent = caller.agentId();
        return operator.equals(caller.operatorId())
                && (agent == null
                        || Subject.enrolledKey(incident.getLong("chain_id"), agent)
                                .equals(incident.getString("subject")));
    }

    private static Sql sql(String text, Query query) {
        return Sql.of(text)
                .with(Objects.requireNonNullElse(query.before(), AFTER_ALL), query.state(), query.size() + 1);
    }

    private static Uni<Page<Incident>> page(SqlClient client, Sql sql, Query query) {
        return sql.list(client, Incident::of).map(rows -> Page.of(rows, query.size(), Incident::id));
    }
}

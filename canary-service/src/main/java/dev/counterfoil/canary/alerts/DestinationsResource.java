package dev.counterfoil.canary.alerts;

import dev.counterfoil.canary.fires.Fires;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.alert.WebhookSecret;
import dev.counterfoil.core.log.RecordIds;
import dev.counterfoil.core.uri.WebUrl;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Alert;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/** Where an operator's alerts go. Every change is a record, since whoever removes one silences alerts. */
@Path("/api/alerts/destinations")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Alerts")
public class DestinationsResource {
    private static final int MOST = 10;

    /** A webhook keeps its secret for as long as it keeps its URL. */
    private static final String SET = """
            insert into alert.destination as d (operator_id, name, email, url, secret, slack, events)
            select $1, $2, $3, $4, $5, $6, $7
            where (select count(*) from alert.destination where operator_id = $1 and name <> $2) < $8
            on conflict (operator_id, name) do update
            set email = excluded.email, url = excluded.url, slack = excluded.slack, events = excluded.events,
                secret = case when d.url = excluded.url then d.secret else excluded.secret end""";

    private final Pool pool;
    private final Recorder recorder;
    private final Post post;
    private final SecureRandom random = new SecureRandom();

    @RegisterForReflection
    record Change(@Nullable UUID byToken, Destination destination) {}

    DestinationsResource(Pool pool, Recorders recorders, Post post) {
        this.pool = pool;
        this.recorder = recorders.of(Fires.WRITER);
        this.post = post;
    }

    @PUT
    @Path("/{name}")
    @Operation(
            summary =
                    "Send your alerts to an e-mail address or a webhook; a new webhook's secret is shown only here (operator)")
    public Uni<Destination> set(@Context RoutingContext http, @RestPath String name, Wanted wanted) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR);
        String known = Names.parse("name", name);
        post.admit(Json.required(wanted, "body"));
        WebUrl url = wanted.webhook();
        var secret = WebhookSecret.generate(random);
        Sql set = Sql.of(SET)
                .with(
                        operator,
                        known,
                        wanted.email(),
                        url == null ? null : url.toString(),
                        url == null ? null : secret.text())
                .with(wanted.format() == Wanted.Format.SLACK, wanted.events(), (long) MOST);
        return recorder.edit(
                transaction -> Sql.of("select pg_advisory_xact_lock(hashtext('alert.destinations'), $1::bigint::int)")
                        .with(operator)
                        .run(transaction)
                        .chain(() -> set.run(transaction))
                        .chain(changed -> changed == 0
                                ? Uni.createFrom()
                                        .failure(Code.CONFLICT.because(
                                                "you have the most destinations allowed, " + MOST + "; remove one"))
                                : find(transaction, operator, known))
                        .map(row -> Outcome.of(
                                Destination.of(row, secret), entry(http, recorder.newId(Instant.now()), "set", row))));
    }

    @GET
    @Operation(summary = "List your destinations, with how many deliveries are pending or failed (operator, auditor)")
    public Uni<Page<Destination>> list(@Context RoutingContext http) {
        return Sql.of(Destination.ALL)
                .with(Caller.of(http).operatorAs(Role.OPERATOR, Role.AUDITOR), null)
                .list(pool, row -> Destination.of(row, null))
                .map(all -> new Page<>(all, null));
    }

    @DELETE
    @Path("/{name}")
    @Operation(summary = "Remove a destination, and its deliveries (operator)")
    public Uni<Destination> remove(@Context RoutingContext http, @RestPath String name) {
        return change(http, name, "removed", (row, record) -> Sql.of("delete from alert.destination where id = $1")
                .with(row.getLong("id")));
    }

    @POST
    @Path("/{name}/test")
    @Operation(summary = "Send a test alert to this destination alone (operator)")
    public Uni<Destination> test(@Context RoutingContext http, @RestPath String name) {
        return change(
                http,
                name,
                "tested",
                (row, record) -> Alert.inserting(List.of(new Alert(
                        Courier.TEST,
                        record.toString(),
                        row.getLong("operator_id"),
                        null,
                        row.getString("name"),
                        record,
                        RecordIds.time(record),
                        "This is a test of the destination " + row.getString("name") + ".",
                        null))));
    }

    private Uni<Destination> change(RoutingContext http, String name, String what, BiFunction<Row, UUID, Sql> write) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR);
        String known = Names.parse("name", name);
        UUID record = recorder.newId(Instant.now());
        return recorder.edit(transaction -> find(transaction, operator, known)
                .call(row -> write.apply(row, record).run(transaction))
                .map(row -> Outcome.of(Destination.of(row, null), entry(http, record, what, row))));
    }

    private static Uni<Row> find(SqlClient client, long operator, String name) {
        return Sql.of(Destination.ALL)
                .with(operator, name)
                .first(client, row -> row)
                .map(found -> found.orElseThrow(() -> Code.NOT_FOUND.because("name: you have no such destination")));
    }

    private static Entry entry(RoutingContext http, UUID id, String what, Row destination) {
        Caller caller = Caller.of(http);
        return new Entry(
                id,
                new Entry.Kind("destination." + what, 1),
                new Entry.Filing(caller.operatorId(), "destination:" + destination.getString("name"), null),
                List.of(),
                new Change(caller.tokenId(), Destination.of(destination, null)));
    }
}

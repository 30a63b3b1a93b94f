package dev.counterfoil.gate.agents;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Names;
import dev.counterfoil.gate.access.Tokens;
import dev.counterfoil.gate.agents.AgentRequests.AgentChange;
import dev.counterfoil.gate.agents.AgentRequests.NewAgent;
import dev.counterfoil.gate.agents.AgentViews.AgentView;
import dev.counterfoil.gate.policy.PolicyStore;
import dev.counterfoil.gate.records.Edit;
import dev.counterfoil.gate.records.Edits;
import dev.counterfoil.index.Topics;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.http.Page;
import dev.counterfoil.platform.http.Params;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** An operator's own agents. */
@Path("/api/agents")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Agents")
public class AgentsResource {
    private final Pool pool;
    private final Edits edits;
    private final Enrolments enrolments;
    private final Tokens tokens;
    private final AgentViews views;
    private final OwnAgents own;

    @RegisterForReflection
    record Enrolled(long id, Tokens.Issued key) {}

    AgentsResource(Pool pool, Edits edits, Enrolments enrolments, Tokens tokens, AgentViews views, OwnAgents own) {
        this.pool = pool;
        this.edits = edits;
        this.enrolments = enrolments;
        this.tokens = tokens;
        this.views = views;
        this.own = own;
    }

    @POST
    @ResponseStatus(201)
    @Operation(summary = "Enrol an agent with any wallets, registered or not; its key is shown only here (operator)")
    public Uni<AgentView> enrol(@Context RoutingContext http, NewAgent request) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR);
        List<Address> wallets = AgentRequests.addresses(request.wallets());
        return enrolments
                .heads()
                .chain(heads -> edits.apply(http, request, Enrolled.class, transaction -> PolicyStore.require(
                                transaction, operator, request.policyName())
                        .chain(() -> Enrolments.create(transaction, operator, request.name(), request.policyName()))
                        .call(id -> Enrolments.setWallets(transaction, id, wallets, heads))
                        .chain(id -> issueKey(transaction, operator, id, request))))
                .chain(enrolled -> views.of(enrolled.id(), enrolled.key()));
    }

    private Uni<Edit<Enrolled>> issueKey(SqlClient transaction, long operator, long id, NewAgent request) {
        return tokens.issue(transaction, new Tokens.Grant(Role.AGENT, operator, id, null))
                .map(key -> new Edit<>(
                        new Enrolled(id, key),
                        "agent.enrolled",
                        Map.of("id", id, "agent", request, "key_id", key.id()),
                        new Edit.Notice(Topics.AGENT, id)));
    }

    @GET
    @Operation(summary = "List your agents by name (operator, auditor)")
    public Uni<Page<AgentView>> list(
            @Context RoutingContext http, @RestQuery @Nullable String cursor, @RestQuery @Nullable String limit) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR, Role.AUDITOR);
        int size = Page.limit(limit);
        String after = Params.optional("cursor", cursor, text -> Names.parse("name", text));
        return Sql.of("select id from gate.agent where operator_id = $1 and name > $2 order by name limit $3")
                .with(operator, Objects.requireNonNullElse(after, ""), size + 1)
                .list(pool, row -> row.getLong("id"))
                .chain(ids -> Multi.createFrom()
                        .iterable(ids)
                        .onItem()
                        .transformToUniAndConcatenate(id -> views.of(id, null))
                        .collect()
                        .asList())
                .map(agents -> Page.of(agents, size, AgentView::name));
    }

    @GET
    @Path("/{name}")
    @Operation(summary = "Show an agent (operator, auditor, or its own key)")
    public Uni<AgentView> show(@Context RoutingContext http, @RestPath String name) {
        return own.named(Caller.of(http), name).chain(agent -> views.of(agent.id(), null));
    }

    @PATCH
    @Path("/{name}")
    @Operation(summary = "Change an agent's wallets or policy; its spend stays with it (operator)")
    public Uni<AgentView> change(@Context RoutingContext http, @RestPath String name, AgentChange request) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR);
        List<Address> wallets = AgentRequests.addresses(request.wallets());
        return enrolments
                .heads()
                .chain(heads -> edit(http, name, request, (transaction, id) -> PolicyStore.require(
                                transaction, operator, request.policyName())
                        .call(() -> Sql.of(
                                        "update gate.agent set policy_name = coalesce($2, policy_name) where id = $1")
                                .with(id, request.policyName())
                                .run(transaction))
                        .call(() -> request.wallets() == null
                                ? Uni.createFrom().voidItem()
                                : Enrolments.setWallets(transaction, id, wallets, heads))));
    }

    @POST
    @Path("/{name}/wallets")
    @Operation(summary = "Add one wallet to an agent's others (operator)")
    public Uni<AgentView> addWallet(
            @Context RoutingContext http, @RestPath String name, AgentRequests.NewWallet request) {
        Caller.of(http).require(Role.OPERATOR);
        return enrolments
                .heads()
                .chain(heads -> edit(
                        http,
                        name,
                        Map.of("added_wallet", request.address()),
                        (transaction, id) -> Enrolments.addWallet(
                                transaction, id, request.address().address(), heads)));
    }

    @POST
    @Path("/{name}/pause")
    @Operation(summary = "Block every check of this agent until it is resumed (operator)")
    public Uni<AgentView> pause(@Context RoutingContext http, @RestPath String name) {
        return setPaused(http, name, true);
    }

    @POST
    @Path("/{name}/resume")
    @Operation(summary = "End a pause (operator)")
    public Uni<AgentView> resume(@Context RoutingContext http, @RestPath String name) {
        return setPaused(http, name, false);
    }

    private Uni<AgentView> setPaused(RoutingContext http, String name, boolean paused) {
        return edit(http, name, Map.of("paused", paused), (transaction, id) -> Sql.of(
                        "update gate.agent set paused = $2 where id = $1")
                .with(id, paused)
                .run(transaction));
    }

    private Uni<AgentView> edit(
            RoutingContext http, String name, Object change, BiFunction<SqlClient, Long, Uni<?>> work) {
        long operator = Caller.of(http).operatorAs(Role.OPERATOR);
        String known = Names.parse("name", name);
        return edits.apply(http, change, Long.class, transaction -> Enrolments.find(transaction, operator, known)
                        .call(id -> Enrolments.lock(transaction, id))
                        .call(id -> work.apply(transaction, id))
                        .map(id -> new Edit<>(
                                id,
                                "agent.changed",
                                Map.of("id", id, "to", change),
                                new Edit.Notice(Topics.AGENT, id))))
                .chain(id -> views.of(id, null));
    }
}

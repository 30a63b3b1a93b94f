package dev.counterfoil.gate.inputs;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.inputs.RulesDocument;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.index.Agent;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Operators' input rules, with every version kept, and the agents that are bound to them. Nothing is cached. */
@Singleton
class RulesStore {
    private final Pool pool;

    RulesStore(Pool pool) {
        this.pool = pool;
    }

    /** The rules that a request is judged by: those that its agent is bound to, or else any that it names. */
    Uni<Optional<RulesDocument>> applying(Caller caller, @Nullable String named) {
        return chosen(caller, named)
                .chain(name -> name.isEmpty()
                        ? Uni.createFrom().item(Optional.<RulesDocument>empty())
                        : require(pool, operator(caller), name.get(), null).map(Optional::of));
    }

    Uni<RulesDocument> show(Caller caller, String name, @Nullable Integer version) {
        return chosen(caller, name).chain(() -> require(pool, operator(caller), name, version));
    }

    private static long operator(Caller caller) {
        return caller.operatorAs(Role.OPERATOR, Role.AUDITOR, Role.AGENT);
    }

    private Uni<Optional<String>> chosen(Caller caller, @Nullable String named) {
        Long agent = caller.agentId();
        if (agent == null) {
            return Uni.createFrom().item(Optional.ofNullable(named));
        }
        return binding(agent).map(bound -> {
            if (bound.isPresent() && named != null && !named.equals(bound.get())) {
                throw Code.FORBIDDEN.because("rules: this key's operator has bound it to " + bound.get());
            }
            return bound.or(() -> Optional.ofNullable(named));
        });
    }

    /** The newest version unless one is named. */
    static Uni<RulesDocument> require(SqlClient client, long operator, String name, @Nullable Integer version) {
        return Sql.of("""
                        select document from gate.input_rules
                        where operator_id = $1 and name = $2 and ($3::int is null or version = $3)
                        order by version desc limit 1""")
                .with(operator, name, version)
                .first(client, RulesStore::document)
                .map(found -> found.orElseThrow(() -> Code.NOT_FOUND.because(
                        version == null
                                ? "rules: you have none named " + name + "; store them with PUT /api/gate/input-rules/"
                                        + name
                                : "version: you have no version " + version + " of rules named " + name)));
    }

    /** The newest version of each, by name. */
    Uni<List<RulesDocument>> list(long operator, String after, int limit) {
        return Sql.of("""
                        select distinct on (name) document from gate.input_rules
                        where operator_id = $1 and name > $2 order by name, version desc limit $3""").with(operator, after, limit).list(pool, RulesStore::document);
    }

    /** Gives the document as it was stored. The caller holds the operator's lock on edits. */
    static Uni<RulesDocument> append(SqlClient transaction, long operator, String name, RulesDocument document) {
        return Sql.of("select coalesce(max(version), 0) + 1 from gate.input_rules where operator_id = $1 and name = $2")
                .with(operator, name)
                .one(transaction, row -> document.storedAs(name, row.getInteger(0)))
                .call(stored -> Sql.of("insert into gate.input_rules values ($1, $2, $3, $4)")
                        .with(operator, name, stored.version(), Json.write(stored))
                        .run(transaction));
    }

    Uni<Optional<String>> binding(long agent) {
        return Sql.of("select name from gate.input_binding where agent_id = $1")
                .with(agent)
                .first(pool, row -> row.getString("name"));
    }

    /** With no name, it frees the agent. */
    static Uni<?> bind(SqlClient transaction, Agent.Enrolled agent, @Nullable String name) {
        if (name == null) {
            return Sql.of("delete from gate.input_binding where agent_id = $1")
                    .with(agent.id())
                    .run(transaction);
        }
        return require(transaction, agent.operatorId(), name, null).chain(() -> Sql.of(
                        "insert into gate.input_binding values ($1, $2) on conflict (agent_id) do update set name = $2")
                .with(agent.id(), name)
                .run(transaction));
    }

    private static RulesDocument document(Row row) {
        return Json.read(Sql.bytes(row, "document"), RulesDocument.class);
    }
}

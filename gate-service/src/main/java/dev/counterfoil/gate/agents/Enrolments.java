package dev.counterfoil.gate.agents;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.gate.GateConfig;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes agents and their wallets, inside an edit's transaction. */
@Singleton
class Enrolments {
    private final Chains chains;
    private final GateConfig config;

    Enrolments(Chains chains, GateConfig config) {
        this.chains = chains;
        this.config = config;
    }

    /**
     * The head of each chain whose node answers in time. A block tells exactly which payments came before enrolment;
     * for any other chain, the clock has to.
     */
    Uni<Map<Long, Long>> heads() {
        return Multi.createFrom()
                .iterable(chains.all())
                .onItem()
                .transformToUniAndMerge(this::head)
                .collect()
                .asMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    private Uni<Map.Entry<Long, Long>> head(Chain chain) {
        return chain.rpc()
                .blockNumber(Priority.HEAD)
                .map(block -> Map.entry(chain.profile().id(), block))
                .ifNoItem()
                .after(config.deadline())
                .fail()
                .onFailure()
                .recoverWithNull();
    }

    static Uni<Long> create(SqlClient transaction, long operatorId, String name, @Nullable String policyName) {
        return Sql.of(
                        "insert into gate.agent (operator_id, name, policy_name) values ($1, $2, $3) on conflict do nothing returning id")
                .with(operatorId, name, policyName)
                .first(transaction, row -> row.getLong("id"))
                .map(id -> id.orElseThrow(() -> Code.CONFLICT.because(
                        "name: " + name + " is already enrolled; PATCH /api/agents/" + name + " changes it")));
    }

    static Uni<Long> find(SqlClient client, long operatorId, String name) {
        return Sql.of("select id from gate.agent where operator_id = $1 and name = $2")
                .with(operatorId, name)
                .first(client, row -> row.getLong("id"))
                .map(id -> id.orElseThrow(() -> Code.NOT_FOUND.because("name: you have enrolled no agent as " + name)));
    }

    /** So that two edits of one agent's wallets cannot undo each other. */
    static Uni<?> lock(SqlClient transaction, long agentId) {
        return Sql.of("select from gate.agent where id = $1 for no key update")
                .with(agentId)
                .run(transaction);
    }

    /** Keeps the agent's other wallets. */
    static Uni<?> addWallet(SqlClient transaction, long agentId, Address wallet, Map<Long, Long> heads) {
        return Sql.of("select address from gate.wallet where agent_id = $1 and removed_at is null")
                .with(agentId)
                .list(transaction, row -> new Account(Sql.address(row, "address"), null))
                .chain(own -> setWallets(
                        transaction,
                        agentId,
                        AgentRequests.addresses(Stream.concat(own.stream(), Stream.of(new Account(wallet, null)))
                                .toList()),
                        heads));
    }

    /** Makes these the agent's wallets. What a removed one has spent stays with the agent. */
    static Uni<?> setWallets(SqlClient transaction, long agentId, List<Address> wallets, Map<Long, Long> heads) {
        return Sql.of("""
                        select w.address, other.name from gate.agent a
                        join gate.wallet w on w.operator_id = a.operator_id and w.agent_id <> a.id and w.removed_at is null
                        join gate.agent other on other.id = w.agent_id
                        where a.id = $1 and w.address = any($2) limit 1""")
                .with(agentId, wallets)
                .first(transaction, row -> taken(Sql.address(row, "address"), row.getString("name")))
                .invoke(conflict -> conflict.ifPresent(problem -> {
                    throw problem;
                }))
                .chain(() -> Sql.of("""
                                with removed as (
                                    update gate.wallet set removed_at = now()
                                    where agent_id = $1 and removed_at is null and address <> all($2)
                                ), added as (
                                    insert into gate.wallet (operator_id, agent_id, address)
                                    select operator_id, id, unnest($2::bytea[]) from gate.agent where id = $1
                                    on conflict do nothing returning id
                                )
                                insert into gate.wallet_start select added.id, head.*
                                from added, unnest($3::bigint[], $4::bigint[]) head""")
                        .with(agentId, wallets)
                        .column(heads.entrySet(), Map.Entry::getKey)
                        .column(heads.entrySet(), Map.Entry::getValue)
                        .run(transaction));
    }

    private static Problem taken(Address wallet, String agent) {
        return Code.CONFLICT.because("wallets: " + wallet + " belongs to your agent " + agent
                + ", and a wallet has one agent; remove it there first");
    }
}

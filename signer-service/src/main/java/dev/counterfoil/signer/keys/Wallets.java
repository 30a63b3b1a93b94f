package dev.counterfoil.signer.keys;

import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.platform.database.Sql;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.recorder.Recorder;
import dev.counterfoil.recorder.Recorders;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.SqlClient;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Which key is whose. An agent has one, for good. */
@Singleton
public class Wallets {
    private static final Entry.Kind KIND = new Entry.Kind("wallet.set", 1);
    private static final String SELECT = "select w.*, a.name from pay.wallet w join gate.agent a on a.id = w.agent_id ";

    private final Pool pool;
    private final Keystore keystore;
    private final Recorder recorder;
    private final Map<Long, Payer> payers = new ConcurrentHashMap<>();

    /** An agent with its open key. */
    public record Payer(long operator, long agentId, String agent, Key key) {}

    /** The wallet that the signer holds for an agent, and how many approvals a warned payment needs. */
    @RegisterForReflection
    public record AgentWallet(String agent, Address address, int approvals) {
        static AgentWallet of(Row row) {
            return new AgentWallet(row.getString("name"), Sql.address(row, "address"), row.getInteger("approvals"));
        }
    }

    Wallets(Pool pool, Keystore keystore, Recorders recorders) {
        this.pool = pool;
        this.keystore = keystore;
        this.recorder = recorders.of("signer");
    }

    /** Refuses any caller but an agent that has a wallet. */
    public Uni<Payer> payer(Caller caller) {
        long operator = caller.operatorAs(Role.AGENT);
        long agent = Objects.requireNonNull(caller.agentId());
        Payer known = payers.get(agent);
        return known != null
                ? Uni.createFrom().item(known)
                : of(agent)
                        .map(found -> found.orElseThrow(() -> Code.DENIED.because(
                                "this agent has no wallet here; its operator gives it one with POST /api/pay/wallets")))
                        .chain(wallet -> keystore.key(wallet.address())
                                .map(key -> new Payer(operator, agent, wallet.agent(), key)))
                        .invoke(payer -> payers.put(agent, payer));
    }

    public Uni<Optional<AgentWallet>> of(long agentId) {
        return Sql.of(SELECT + "where w.agent_id = $1").with(agentId).first(pool, AgentWallet::of);
    }

    Uni<List<AgentWallet>> list(long operator, String after, int limit) {
        return Sql.of(SELECT + "where a.operator_id = $1 and a.name > $2 order by a.name limit $3")
                .with(operator, after, limit)
                .list(pool, AgentWallet::of);
    }

    /** Gives the agent a new key, or the imported one, unless it has one. */
    Uni<AgentWallet> give(Caller caller, WantedWallet wanted) {
        long operator = caller.operatorAs(Role.OPERATOR);
        return Sql.of("select id from gate.agent where operator_id = $1 and name = $2")
                .with(operator, wanted.agent())
                .first(pool, row -> row.getLong("id"))
                .map(id -> id.orElseThrow(
                        () -> Code.NOT_FOUND.because("agent: you have enrolled none as " + wanted.agent())))
                .chain(agent -> addressFor(agent, wanted)
                        .chain(address ->
                                recorder.edit(transaction -> assign(transaction, caller, agent, address, wanted))));
    }

    private Uni<Address> addressFor(long agent, WantedWallet wanted) {
        return of(agent)
                .chain(own -> wanted.keystore() == null
                        ? own.map(wallet -> Uni.createFrom().item(wallet.address()))
                                .orElseGet(
                                        () -> keystore.keep(keystore.generate()).map(Key::address))
                        : keystore.imported(wanted.keystore(), Objects.requireNonNullElse(wanted.password(), ""))
                                .invoke(key -> own.ifPresent(wallet -> requireSame(wallet, key.address())))
                                .chain(keystore::keep)
                                .map(Key::address));
    }

    private Uni<Outcome<AgentWallet>> assign(
            SqlClient transaction, Caller caller, long agent, Address address, WantedWallet wanted) {
        return Sql.of("""
                        insert into pay.wallet select $1, $2, $3, 1
                        where not exists (select from pay.anchor_wallet where address = $1) on conflict do nothing""")
                .with(address, caller.operatorId(), agent)
                .run(transaction)
                .chain(() -> Sql.of("""
                                update pay.wallet set approvals = coalesce($2, approvals) where agent_id = $1
                                returning *, $3::text as name""")
                        .with(agent, wanted.approvals(), wanted.agent())
                        .first(transaction, AgentWallet::of))
                .map(found ->
                        found.orElseThrow(() -> Code.CONFLICT.because("keystore: this key is already in use here")))
                .invoke(wallet -> requireSame(wallet, wanted.keystore() == null ? wallet.address() : address))
                .map(wallet -> Outcome.of(
                        wallet,
                        new Entry(
                                recorder.newId(Instant.now()),
                                KIND,
                                new Entry.Filing(caller.operatorId(), Long.toString(agent), null),
                                List.of(),
                                Map.of(
                                        "wallet",
                                        wallet,
                                        "imported",
                                        wanted.keystore() != null,
                                        "by",
                                        String.valueOf(caller.tokenId())))));
    }

    private static void requireSame(AgentWallet own, Address imported) {
        if (!own.address().equals(imported)) {
            throw Code.CONFLICT.because(
                    "agent: it already has the wallet " + own.address() + ", and has only one here");
        }
    }
}

package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Registration;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Agents;
import dev.counterfoil.index.Coverages;
import dev.counterfoil.index.Histories;
import dev.counterfoil.index.IndexConfig;
import dev.counterfoil.index.Outflows;
import dev.counterfoil.index.Payments;
import dev.counterfoil.index.Profile;
import dev.counterfoil.index.Topics;
import dev.counterfoil.index.Transfer;
import dev.counterfoil.platform.database.Notifications;
import dev.counterfoil.platform.worker.Logbook;
import dev.counterfoil.testkit.postgres.TestPostgres;
import dev.counterfoil.testkit.rpc.RpcFront;
import io.quarkus.test.common.QuarkusTestResource;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import jakarta.inject.Inject;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Each test gets its own operator, and its own indexer behind a front, which it may stop and start. */
@QuarkusTestResource(World.class)
abstract class IndexerTest {
    static final long CHAIN = Devnet.CHAIN_ID;

    @Inject
    Indexer service;

    @Inject
    Vertx vertx;

    @Inject
    IndexConfig config;

    @Inject
    Logbook logbook;

    @Inject
    Notifications notifications;

    @Inject
    Agents agents;

    @Inject
    Histories histories;

    @Inject
    Payments payments;

    @Inject
    Coverages coverages;

    @Inject
    Outflows outflows;

    Devnet chain;
    TestPostgres postgres;
    TestPostgres.Operator operator;
    RpcFront front;
    ChainIndexer indexer;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeEach
    void startIndexer() {
        service.stop(null);
        chain = World.chain;
        postgres = World.postgres;
        operator = postgres.operator(UUID.randomUUID().toString());
        postgres.sql("delete from request.registration");
        front = RpcFront.before(chain.url());
        opened.push(front);
        indexer = start(plan -> plan);
        indexed();
    }

    @AfterEach
    void stopIndexer() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    Plan plan() {
        return plan(front.url());
    }

    Plan plan(URI... nodes) {
        return Plan.of(behind(nodes), config);
    }

    Chain behind(URI... nodes) {
        var chains = Chains.connect(
                vertx.getDelegate(),
                Stream.of(nodes).map(node -> CHAIN + "=" + node).toList(),
                Map.of());
        opened.push(chains);
        return chains.all().get(0);
    }

    ChainIndexer start(UnaryOperator<Plan> change) {
        return start(change.apply(plan()));
    }

    ChainIndexer start(Plan plan) {
        var started = new ChainIndexer(vertx, postgres.url(ServiceRole.INDEXER), plan, logbook);
        opened.push(started);
        started.start();
        return started;
    }

    /** Starts the indexer again, with or without a census and second readings. */
    void restart(boolean census, boolean readTwice) {
        indexer.close();
        indexer = start(plan -> new Plan(
                plan.profile(),
                plan.rpc(),
                plan.registry(),
                plan.history(),
                plan.maxHistory(),
                plan.pollInterval(),
                census,
                readTwice));
    }

    static <T> T now(Uni<T> answer) {
        return answer.await().atMost(Duration.ofSeconds(30));
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread()
                .ignoreExceptions()
                .untilAsserted(assertion);
    }

    /** Waits until the cursor is at the node's head and the registry is in. */
    void indexed() {
        String head = chain.rpc()
                .call("eth_getBlockByNumber", "latest", false)
                .path("hash")
                .asText();
        eventually(() -> assertThat(postgres.sql("""
                        select '0x' || encode(block_hash, 'hex') from chain.cursor
                        where chain_id = ? and registry_from <= coalesce(registry_start, registry_from)""", CHAIN)).containsExactly(head));
    }

    Wallet funded() {
        Wallet wallet = chain.wallet();
        chain.mint(wallet, usd("1000"));
        return wallet;
    }

    Agent.Enrolled enrol(Wallet... wallets) {
        return enrol(operator, "agent-" + UUID.randomUUID(), wallets);
    }

    /** As the Gate does it. */
    Agent.Enrolled enrol(TestPostgres.Operator by, String name, Wallet... wallets) {
        long id = Long.parseLong(
                postgres.sql("insert into gate.agent (operator_id, name) values (?, ?) returning id", by.id(), name)
                        .get(0));
        for (Wallet wallet : wallets) {
            postgres.sql(
                    "insert into gate.wallet (operator_id, agent_id, address) values (?, ?, ?)",
                    by.id(),
                    id,
                    wallet.address().bytes());
        }
        return changed(id);
    }

    Agent.Enrolled changed(long agentId) {
        notifications.deliver(Topics.AGENT, agentId);
        return now(agents.enrolled(agentId));
    }

    /** The registration as it stands at the head. */
    Agent.Registered registered(Registration registration) {
        indexed();
        // Notifications arrive in order, so once this one is heard, those of the indexer's commits have been.
        String topic = UUID.randomUUID().toString();
        var heard = new AtomicBoolean();
        notifications.on(topic, key -> heard.set(true));
        postgres.sql("select pg_notify('counterfoil', ?)", topic + ":");
        eventually(() -> assertThat(heard).isTrue());
        return (Agent.Registered) now(agents.resolve(null, CHAIN, Long.toString(registration.id())));
    }

    /** The profile once it is complete and at the head. */
    Profile profile(Agent agent) {
        indexed();
        long head = chain.blocks().head();
        eventually(() -> {
            Profile profile = now(histories.of(agent, CHAIN));
            assertThat(profile.coverage().complete()).isTrue();
            assertThat(profile.block()).isEqualTo(head);
        });
        return now(histories.of(agent, CHAIN));
    }

    boolean paid(Agent agent, Address payee) {
        return !profile(agent).history().familiarity(payee, null).neverPaid();
    }

    List<Transfer> sent(Agent agent) {
        profile(agent);
        return now(payments.transfers(agent, CHAIN, null, 1000)).stream()
                .filter(transfer -> transfer.direction() == Transfer.Direction.OUT)
                .toList();
    }

    /** The rows of the index once there is nothing left to backfill, without what depends on how they got there. */
    List<String> contents() {
        indexed();
        eventually(() -> assertThat(postgres.sql("""
                        select address from gate.wallet where removed_at is null except
                        select wallet from chain.coverage w join chain.cursor using (chain_id)
                        where chain_id = ? and covered_since <= block_time - interval '180 days'""", CHAIN)).isEmpty());
        return postgres.sql("""
                select (to_jsonb(t) - 'seq')::text || (seq is null) from chain.transfer t
                where wallet in (select address from gate.wallet where removed_at is null)
                union all select to_jsonb(a)::text from chain.approval a
                where wallet in (select address from gate.wallet where removed_at is null)
                union all select to_jsonb(e)::text from chain.registry_event e
                union all select (to_jsonb(r) - 'serial')::text from chain.registration r
                union all select to_jsonb(b)::text from chain.binding b
                union all select (to_jsonb(f) - 'serial')::text from chain.feedback f
                order by 1""");
    }

    void assertSameAsACleanRun() {
        List<String> reached = contents();
        postgres.sql("delete from chain.cursor");
        assertThat(contents()).isNotEmpty().isEqualTo(reached);
    }
}

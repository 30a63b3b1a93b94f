package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.Chains;
import dev.counterfoil.chain.probe.Balances;
import dev.counterfoil.core.level.Rung;
import dev.counterfoil.core.level.Spending;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Registration;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Levels;
import dev.counterfoil.indexer.levels.Judge;
import dev.counterfoil.indexer.store.IndexerRecords;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import dev.counterfoil.testkit.rpc.RpcFront;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.path.json.JsonPath;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Inject;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class LevelsTest extends GradingTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    @Inject
    Chains chains;

    @Inject
    Levels levels;

    @Inject
    Judge judge;

    @Inject
    IndexerRecords records;

    @Test
    void anAgentClimbsWithItsPaymentsAndItsAnswerIsAsFreshAsTheIndex() {
        Wallet wallet = chain.wallet();
        chain.mint(wallet, usd("5"));
        wallet.pays(chain.wallet(), usd("1"));
        Registration agent = chain.registerUri(wallet, "");
        assertThat(covered(agent).getString("evidence[7].result")).isEqualTo("not_held");

        String payment = wallet.pays(chain.wallet(), usd("0.01")).hash().hex();
        JsonPath paid = agent(agent);
        assertThat(paid.getInt("level")).isEqualTo(7);
        assertThat(paid.getString("evidence[7].detail")).contains(payment);
        assertThat(paid.getString("evidence[8].detail")).contains("$3.99");

        chain.mint(wallet, usd("7"));
        wallet.pays(chain.wallet(), usd("0.05"));
        reaches(agent, 8);
        wallet.paysByAuthorization(chain.wallet().address(), usd("0.05"));
        reaches(agent, 9);
        assertThat(verdicts(agent)).containsExactly("7", "8", "9");

        JsonPath ranked =
                given().get("/api/index/agents?min_level=8&limit=1000").jsonPath();
        assertThat(ranked.getList("items.id", Long.class)).contains(agent.id()).isSorted();
        assertThat(ranked.getList("items.level", Integer.class)).allMatch(level -> level >= 8);
        given().get("/api/index/agents?min_level=10").then().statusCode(400);
    }

    @Test
    void dustOwnWalletsAndMoneyThatComesBackAreNoCounterparties() {
        Wallet wallet = funded();
        Registration agent = chain.registerUri(wallet, "");
        Wallet former = chain.wallet();
        agent.setWallet(former);
        agent.unsetWallet();
        Wallet friend = chain.wallet();
        Wallet cheap = chain.wallet();
        wallet.pays(former, usd("1"));
        wallet.pays(friend, usd("1"));
        friend.pays(wallet, usd("1"));
        wallet.pays(cheap, usd("0.009"));
        wallet.pays(chain.wallet(), usd("1"));
        wallet.pays(chain.wallet(), usd("1"));
        assertThat(covered(agent).getString("evidence[9].detail")).endsWith(": 2");

        wallet.pays(cheap, usd("0.001"));
        assertThat(agent(agent).getInt("level")).isEqualTo(9);
    }

    @Test
    void enrolledCoverageJudgesTheEnrolledAgentAndNeverThePublicOne() {
        Wallet wallet = funded();
        Registration agent = trading(wallet);
        Agent.Enrolled enrolled = enrol(wallet);
        profile(enrolled);
        assertThat(now(levels.paying(Devnet.CHAIN_ID, List.of(enrolled))))
                .hasSize(1)
                .allMatch(Rung::isHeld);

        runRound();
        String page = "/api/index/agents?limit=1&cursor=" + (agent.id() - 1);
        assertThat(given().get(page).jsonPath().getMap("items[0]"))
                .containsEntry("level", 0)
                .containsEntry("payments_measured", false);

        ask(agent);
        reaches(agent, 9);
        postgres.sql("delete from request.registration");
        reaches(agent, 0);
        assertThat(verdicts(agent)).endsWith("9");
    }

    @Test
    void aLevelFallsWhenAPaymentLeavesTheWindowOrIsTakenBack() {
        Wallet wallet = funded();
        Registration agent = trading(wallet);
        assertThat(covered(agent).getInt("level")).isEqualTo(9);
        postgres.sql("""
                update chain.transfer set time = now() - interval '720 hours' + interval '2 seconds'
                where wallet = ? and usd = 1000000""", wallet.address().bytes());
        agent(agent);
        reaches(agent, 8);

        var before = chain.blocks().snapshot();
        wallet.pays(chain.wallet(), usd("1"));
        reaches(agent, 9);
        chain.blocks().revert(before);
        chain.blocks().mine(3);
        reaches(agent, 8);
        assertThat(verdicts(agent)).endsWith("9", "8", "9", "8");
    }

    @Test
    void aBalanceThatTheNodeDoesNotGiveIsNotMeasuredAndIsNoVerdict() {
        Registration agent = trading(funded());
        covered(agent);
        try (var down = RpcFront.before(chain.url()).goDown();
                var behind = Chains.connect(vertx.getDelegate(), List.of(CHAIN + "=" + down.url()), Map.of())) {
            var ladder = judge.judge(behind.all().get(0), ids(agent), Duration.ofMillis(200))
                    .get(0)
                    .ladder();
            assertThat(ladder.level()).isEqualTo(7);
            assertThat(ladder.rungs().get(8).result()).isEqualTo(Rung.Result.NOT_MEASURED);
        }
        assertThat(verdicts(agent)).endsWith("9");
    }

    @Test
    void aThousandBalancesTakeTwoCalls() {
        List<Address> wallets = new ArrayList<>(IntStream.range(1, 1000)
                .mapToObj(i -> Address.parse("0x%040x".formatted(0x8004_0000L + i)))
                .toList());
        wallets.add(700, funded().address());
        try (var counted = RpcFront.before(chain.url());
                var behind = Chains.connect(vertx.getDelegate(), List.of(CHAIN + "=" + counted.url()), Map.of())) {
            Chain node = behind.all().get(0);
            var held = now(new Balances(node.profile(), node.rpc()).of(wallets, PATIENCE));
            assertThat(wallets).allSatisfy(wallet -> assertThat(held.get(wallet).known())
                    .contains(wallet.equals(wallets.get(700)) ? usd("1000") : Usd.ZERO));
            assertThat(counted.calls("eth_call")).isEqualTo(2);
        }
    }

    @Test
    void transfersPastWhatIsReadLeaveALevelUnmeasuredRatherThanLost() {
        Wallet wallet = funded();
        Registration agent = trading(wallet);
        wallet.pays(chain.wallet(), usd("9"));
        covered(agent);
        indexer.close();
        postgres.sql("""
                insert into chain.transfer (chain_id, block, log_index, time, usd, outgoing, wallet, counterparty, token, units, tx_hash)
                select chain_id, block, log_index + n, time, usd, outgoing, wallet, counterparty, token, units, tx_hash
                from chain.transfer, generate_series(1, ?) n where wallet = ? and usd = 9000000""", Spending.MOST_TRANSFERS, wallet.address().bytes());
        var ladder = judge.judge(node(), ids(agent), PATIENCE).get(0).ladder();
        assertThat(ladder.level()).isEqualTo(8);
        assertThat(ladder.paymentsMeasured()).isFalse();
    }

    @Test
    void judgesAtOnceRecordAChangeOnce() {
        Registration agent = chain.register(chain.wallet(), "Contested");
        indexed();
        IntStream.range(0, 8)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> judge.judge(node(), ids(agent), PATIENCE), run -> new Thread(run).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(verdicts(agent)).containsExactly("3");
    }

    @Test
    void aVerdictFollowsOneFromAReplicaWhoseClockIsAhead() {
        Registration agent = chain.register(chain.wallet(), "Skewed");
        reaches(agent, 3);
        var ahead = new Entry(
                records.recorder().newId(Instant.now().plusSeconds(600)),
                new Entry.Kind("level", 1),
                new Entry.Filing(null, "level:" + CHAIN + ":" + agent.id(), "2"),
                List.of(),
                Map.of());
        now(records.recorder().edit(transaction -> Uni.createFrom().item(new Outcome<>(true, List.of(ahead)))));

        judge.judge(node(), ids(agent), PATIENCE);
        judge.judge(node(), ids(agent), PATIENCE);

        assertThat(verdicts(agent)).containsExactly("3", "2", "3");
    }

    @Test
    void anAgentThatCannotBeJudgedHoldsUpNoOther() {
        Registration poisoned = registerUri("{\"name\":\"Poisoned\"}");
        reaches(poisoned, 3);
        String itsReading = """
                update finding.content set reading = %s where hash = (
                    select content_hash from finding.probe join chain.registration on uri_hash = hash where token_id = ?)""";
        postgres.sql(itsReading.formatted("'!'::bytea || reading"), poisoned.id());
        try {
            postgres.sql("insert into finding.level_queue values (?, ?) on conflict do nothing", CHAIN, poisoned.id());

            reaches(chain.register(chain.wallet(), "Behind it"), 3);
        } finally {
            postgres.sql(itsReading.formatted("substring(reading from 2)"), poisoned.id());
        }
    }

    @Test
    void aRebuildOfTheIndexAndOfTheLevelsLosesAndRepeatsNoVerdict() {
        Registration served = registerUri(site.serve("/doc", 200, listing("web", site.serve("/home", 200, "hello"))));
        Registration trader = trading(funded());
        covered(trader);
        reaches(served, 5);
        List<List<String>> before = List.of(verdicts(served), verdicts(trader));

        indexer.close();
        eventually(() -> postgres.sql("drop schema chain cascade"));
        postgres.sql("delete from finding.level");
        indexer = start(plan -> plan);
        reaches(served, 5);
        reaches(trader, 9);
        assertThat(List.of(verdicts(served), verdicts(trader))).isEqualTo(before);
        assertThat(site.requests()).containsExactly("GET /doc", "GET /home");
    }

    private Registration trading(Wallet wallet) {
        Registration agent = chain.registerUri(wallet, "");
        List.of("1", "2", "3").forEach(dollars -> wallet.pays(chain.wallet(), usd(dollars)));
        return agent;
    }

    /** The agent's answer, once asking for it has had its history covered. */
    private JsonPath covered(Registration agent) {
        eventually(
                () -> assertThat(agent(agent).getBoolean("payments_measured")).isTrue());
        return agent(agent);
    }

    private void ask(Registration agent) {
        postgres.sql("insert into request.registration (chain_id, token_id) values (?, ?)", CHAIN, agent.id());
    }

    private Chain node() {
        return chains.all().get(0);
    }

    private static List<BigInteger> ids(Registration agent) {
        return List.of(BigInteger.valueOf(agent.id()));
    }
}

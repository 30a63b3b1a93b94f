package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static io.restassured.RestAssured.get;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import dev.counterfoil.chain.Abi;
import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.TokenEvent;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Document;
import dev.counterfoil.devnet.Mined;
import dev.counterfoil.devnet.Registration;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Transfer;
import dev.counterfoil.indexer.population.Counter;
import dev.counterfoil.testkit.rpc.Refused;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.ValidatableResponse;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes that leave logs out and report no error. */
@QuarkusTest
class SilentLossTest extends IndexerTest {
    @Test
    void missingAgentsShowAgainstTheirNeighboursAndTheIndexIsNotCompleteUntilTheyAreIn() {
        indexer.close();
        List<Registration> agents = IntStream.range(0, 5)
                .mapToObj(i -> chain.register(chain.wallet(), "Agent " + i))
                .toList();
        lose(
                agents.get(1).registered(),
                agents.get(2).registered(),
                agents.get(3).registered());
        postgres.sql("delete from chain.cursor");
        restart(false, false);

        awaitGap("registration", agents.get(0).registered(), agents.get(4).registered());
        get("/api/index/agents?limit=1").then().body("registry.complete", equalTo(false), "registry.gaps", equalTo(1));
        eventually(() -> get("/api/index/agents/" + agents.get(2).id()).then().statusCode(202));
        eventually(() -> assertThat(postgres.sql("select tries > 1 from chain.registry_gap"))
                .containsExactly("t"));

        healed();
        assertThat(registered(agents.get(2)).name()).isNotNull();
        assertThat(postgres.sql("select recovered from chain.cursor")).containsExactly("9");
        assertSameAsACleanRun();
    }

    @Test
    void theNewestAgentIsMissedByNothingButTheCounter() {
        indexer.close();
        var last = chain.register(chain.wallet(), "Last");
        lose(last.registered());
        chain.blocks().mine(30);
        restart(false, false);
        indexed();

        checkPopulation().body("result", containsString("counts %d agents".formatted(last.id() + 1)));
        assertThat(lastGap()).containsExactly("1");
        eventually(() ->
                assertThat(postgres.sql("select kind from chain.registry_gap")).containsExactly("registration"));

        healed();
        assertThat(registered(last).slug()).isEqualTo("last");
        eventually(() -> assertThat(lastGap()).containsExactly("0"));
    }

    @Test
    void aCounterThatCannotBeReadIsNotZero() {
        Chain node = behind(front.url());
        long head = chain.blocks().head();
        Bytes32 hash = now(node.rpc().header(head, Priority.HEAD)).hash();
        assertThat(Counter.read(node, head, hash).agents()).isPositive();

        assertThat(Counter.read(node, head, Abi.word(0)))
                .isEqualTo(new Counter(null, "the block was replaced while it was being read"));
        front.refuseStorage(true);
        assertThat(Counter.read(node, head, hash).agents()).isNull();
        assertThat(Counter.read(behind(front.url(), chain.url()), head, hash).agents())
                .isPositive();
    }

    @Test
    void onlyAnAdminAsksForACheckAndEachIsOnRecord() {
        given().post("/api/index/population/run").then().statusCode(401);
        given().auth()
                .oauth2(operator.token())
                .post("/api/index/population/run")
                .then()
                .statusCode(403);
        var newest = chain.register(chain.wallet(), "Just now");

        checkPopulation().body("result", containsString("and %d are held".formatted(newest.id() + 1)));

        assertThat(postgres.sql("select id from finding.population_check except select id from ledger.indexer_record"))
                .isEmpty();
        assertThatThrownBy(() -> postgres.sql("delete from finding.population_check"))
                .hasStackTraceContaining("append-only");
    }

    @Test
    void missingFeedbackAndRequestsShowAgainstWhatFollowsThem() {
        var agent = chain.register(chain.wallet(), "Rated");
        indexer.close();
        Wallet client = chain.wallet();
        Mined first = agent.ratedBy(client, 1, "");
        Mined second = agent.ratedBy(client, 2, "");
        Mined third = agent.ratedBy(client, 3, "");
        var withdrawn = agent.ratedBy(chain.wallet(), 4, "", Document.NONE);
        Mined revocation = withdrawn.revoke();
        Mined answer = agent.validatedBy(chain.wallet(), 50);
        Set<Long> blocks = Set.of(second.block(), withdrawn.given().block(), answer.block() - 1);
        front.loseLogs(
                log -> blocks.contains(Long.decode(log.path("blockNumber").asText())));
        restart(false, false);

        awaitGap("feedback", first, third);
        awaitGap("feedback", agent.registered(), revocation);
        awaitGap("validation_request", agent.registered(), answer);

        healed();
        assertSameAsACleanRun();
    }

    @ParameterizedTest(name = "in backfill: {0}")
    @ValueSource(booleans = {false, true})
    void whatNoNumberingShowsIsFoundByTheSecondReading(boolean inBackfill) {
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        var registration = chain.register(wallet, "Before");
        contents();
        indexer.close();
        Mined renamed = registration.setUri(Registration.uriNaming("After"));
        Mined rated = registration.ratedBy(chain.wallet(), 1, "");
        Mined paid = wallet.pays(chain.wallet(), usd("1"));
        Mined signed = wallet.paysByAuthorization(chain.wallet().address(), usd("2"));
        chain.blocks().mine(50);
        Set<String> whole =
                Set.of(renamed.hash().hex(), rated.hash().hex(), paid.hash().hex());
        front.loseLogs(log -> whole.contains(log.path("transactionHash").asText())
                || log.at("/topics/0").asText().equals(TokenEvent.AUTHORIZATION_USED.hex()));
        if (inBackfill) {
            postgres.sql("delete from chain.cursor");
        }
        restart(false, false);
        contents();
        assertThat(sent(agent))
                .extracting(Transfer::txHash, Transfer::nonce)
                .containsExactly(org.assertj.core.groups.Tuple.tuple(signed.hash(), null));

        front.loseLogs(log -> false);
        restart(false, true);
        confirmed();

        assertThat(registered(registration).slug()).isEqualTo("after");
        assertThat(sent(agent)).extracting(transfer -> transfer.nonce() != null).containsExactly(false, true);
        assertThat(now(outflows.since(CHAIN, null, 10_000)).orElseThrow().outflows())
                .filteredOn(each -> each.block() == paid.block())
                .hasSize(1);
        assertSameAsACleanRun();
    }

    @Test
    void aNodeThatAlwaysLosesALogIsCorrectedByASpare() {
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        indexer.close();
        lose(wallet.pays(chain.wallet(), usd("1")));
        chain.blocks().mine(50);

        withSpare();

        eventually(() -> assertThat(sent(agent)).hasSize(1));
        assertThat(front.refusals(Refused.LOST)).isPositive();
    }

    @Test
    void aSpareServesThePastThatTheFirstNodeHasPruned() {
        List<String> whole = contents();
        indexer.close();
        postgres.sql("delete from chain.cursor");
        front.pruneBelow(chain.blocks().head() - 10);

        withSpare();

        assertThat(contents()).isEqualTo(whole);
        assertThat(front.refusals(Refused.PRUNED)).isPositive();
    }

    @Test
    void aNodeThatStaysBehindIsLeftForOneThatIsNot() {
        indexer.close();
        var newest = chain.register(chain.wallet(), "Newest");
        chain.blocks().mine(20);
        front.lag(21);

        withSpare();

        assertThat(registered(newest).slug()).isEqualTo("newest");
    }

    @Test
    void aFollowerThatIsRefusedTheBlocksItMissedTurnsToASpare() {
        indexer.close();
        var missed = chain.register(chain.wallet(), "Missed");
        front.pruneBelow(chain.blocks().mine(3));

        withSpare();

        assertThat(registered(missed).slug()).isEqualTo("missed");
    }

    @Test
    void aRunFromCronSaysWhatItCouldNotReadAndTheNextGoesOnFromThere() throws InterruptedException {
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        indexer.close();
        lose(wallet.pays(chain.wallet(), usd("1")));
        postgres.sql("delete from chain.cursor");
        front.pruneBelow(10);
        try (var refused = new ChainIndexer(vertx, postgres.url(ServiceRole.INDEXER), plan(), logbook)) {
            assertThat(refused.runOnce())
                    .anyMatch(trouble -> trouble.contains("cannot read the registries: the node no longer has"));
        }
        front.pruneBelow(0);

        try (var next =
                new ChainIndexer(vertx, postgres.url(ServiceRole.INDEXER), plan(front.url(), chain.url()), logbook)) {
            assertThat(next.runOnce()).isEmpty();
        }

        assertThat(now(payments.transfers(agent, CHAIN, null, 10)))
                .filteredOn(Transfer::counted)
                .hasSize(1);
        assertThat(postgres.sql("select complete and confirmed from chain.registry_state"))
                .containsExactly("t");
    }

    private void withSpare() {
        indexer = start(plan(front.url(), chain.url()));
    }

    private void lose(Mined... transactions) {
        Set<String> hashes =
                Stream.of(transactions).map(mined -> mined.hash().hex()).collect(Collectors.toSet());
        front.loseLogs(log -> hashes.contains(log.path("transactionHash").asText()));
    }

    private void awaitGap(String kind, Mined from, Mined to) {
        eventually(() -> assertThat(
                        postgres.sql("select concat_ws(' ', kind, from_block, to_block) from chain.registry_gap"))
                .contains(kind + " " + from.block() + " " + to.block()));
    }

    private void healed() {
        front.loseLogs(log -> false);
        eventually(() -> assertThat(postgres.sql("select complete from chain.registry_state"))
                .containsExactly("t"));
    }

    private void confirmed() {
        eventually(() -> assertThat(postgres.sql("""
                        select confirmed and confirmed_to = block and not exists (
                            select from chain.scan where confirmed_from > from_block)
                        from chain.cursor join chain.registry_state using (chain_id)""")).containsExactly("t"));
    }

    private ValidatableResponse checkPopulation() {
        return given().auth()
                .oauth2(postgres.adminToken())
                .post("/api/index/population/run")
                .then()
                .statusCode(200);
    }

    private List<String> lastGap() {
        return postgres.sql(
                "select registry_agents - held_agents from finding.population_check order by measured_at desc limit 1");
    }
}

package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Transfer;
import dev.counterfoil.index.WalletCoverage;
import dev.counterfoil.testkit.rpc.Refused;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class CoverageTest extends IndexerTest {
    @Test
    void backfillStopsAtItsHorizonByTimeWhateverThePaceOfBlocks() {
        Wallet veteran = chain.wallet("veteran");
        Agent agent = enrol(veteran);
        contents();

        assertThat(sent(agent)).extracting(Transfer::usd).containsExactly(usd("2"), usd("3"));
        WalletCoverage coverage =
                now(coverages.ofEnrolled(CHAIN, agent.wallets())).get(veteran.address());
        var horizon = chain.blocks().now().minus(Duration.ofDays(180));
        assertThat(coverage.since())
                .isEqualTo(chain.blocks().timeOf(coverage.fromBlock() - 1))
                .isBefore(horizon);
        assertThat(chain.blocks().timeOf(coverage.fromBlock())).isAfter(horizon);
    }

    @Test
    void behindAFreeNodeNewPaymentsArriveWhileThePastIsStillBackfilling() {
        indexer.close();
        Wallet wallet = funded();
        Address early = chain.wallet().address();
        Address late = chain.wallet().address();
        wallet.pays(early, usd("1"));
        chain.blocks().mine(30);
        postgres.sql("delete from chain.cursor");
        Agent agent = enrol(wallet);
        front.requestsPerSecond(5).blocksPerGetLogs(20);
        start(plan -> new Plan(
                plan.profile(),
                plan.rpc(),
                plan.registry(),
                plan.history(),
                plan.maxHistory(),
                Duration.ofMillis(850),
                false,
                false));
        eventually(() -> assertThat(now(coverages.of(agent, CHAIN)).since()).isNotNull());

        wallet.pays(late, usd("2"));

        eventually(() -> assertThat(now(histories.of(agent, CHAIN))
                        .history()
                        .familiarity(late, null)
                        .neverPaid())
                .isFalse());
        assertThat(now(histories.of(agent, CHAIN)).coverage().complete()).isFalse();
        assertThat(postgres.sql(
                        "select registry_from > ? from chain.cursor",
                        chain.blocks().head() - 25))
                .as("the registry waits for enrolled wallets")
                .containsExactly("t");
        eventually(() -> assertThat(now(histories.of(agent, CHAIN))
                        .history()
                        .familiarity(early, null)
                        .neverPaid())
                .isFalse());
        assertThat(front.refusals(Refused.BLOCK_RANGE)).isBetween(1L, 6L);
        front.unlimited();
    }

    @Test
    void aBlockTooLargeToReadWholeIsReadByWallet() {
        Wallet wallet = funded();
        Wallet busy = funded();
        Agent agent = enrol(wallet);
        contents();
        indexer.close();
        for (int i = 0; i < 5; i++) {
            busy.pays(chain.wallet(), usd("1"));
            wallet.pays(chain.wallet(), usd("1"));
        }
        front.logsPerAnswer(2);

        start(plan -> plan);

        assertThat(sent(agent)).hasSize(5);
        assertThat(front.refusals()).isPositive();
    }

    @Test
    void anIdlePollIsOneCallAndANewBlockOneMore() {
        restart(false, false);
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        contents();
        front.resetCounts();
        eventually(() -> assertThat(front.calls()).isGreaterThan(5));
        assertThat(front.calls("eth_getLogs")).isZero();

        wallet.paysByAuthorization(chain.wallet().address(), usd("0.01"));

        assertThat(sent(agent)).hasSize(1);
        assertThat(front.calls("eth_getLogs")).isOne();
    }

    @Test
    void enrollingAWalletChangesNoPublicAnswer() {
        Wallet owner = funded();
        var registration = chain.register(owner, "Discreet");
        owner.pays(chain.wallet(), usd("1"));
        owner.approves(chain.wallet().address(), usd("1"));
        Agent registered = registered(registration);
        Coverage untracked = now(coverages.of(registered, CHAIN));

        assertThat(sent(enrol(owner))).hasSize(1);

        assertThat(now(coverages.of(registered, CHAIN)))
                .isEqualTo(untracked)
                .isEqualTo(new Coverage(false, null, null));
        assertThat(now(payments.transfers(registered, CHAIN, null, 10))).isEmpty();
        assertThat(sent(registered)).as("once someone asks").hasSize(1);
    }

    @Test
    void aRegistrationIsDroppedAfterAWeekUnasked() {
        Wallet owner = funded();
        var registration = chain.register(owner, "Forgotten");
        owner.pays(chain.wallet(), usd("1"));
        Agent agent = registered(registration);
        assertThat(sent(agent)).hasSize(1);

        postgres.sql("update request.registration set asked_on = asked_on - 8");

        eventually(() -> assertThat(now(histories.of(agent, CHAIN)).coverage().complete())
                .isFalse());
        assertThat(postgres.sql("select 1 from chain.transfer where wallet = ?", (Object)
                        owner.address().bytes()))
                .isEmpty();
    }

    @Test
    void aRemovedWalletIsFollowedForLongerThanAnyHoldAndItsOutflowsStay() {
        Wallet wallet = funded();
        Agent.Enrolled agent = enrol(wallet);
        profile(agent);
        postgres.sql("update gate.wallet set removed_at = now() - interval '31 days' where agent_id = ?", agent.id());
        wallet.pays(chain.wallet(), usd("1"));
        indexed();
        postgres.sql("delete from chain.cursor");
        eventually(() -> assertThat(
                        now(outflows.since(CHAIN, null, 10_000)).orElseThrow().outflows())
                .as("also after a rebuild")
                .anyMatch(each -> each.from().equals(wallet.address())));
        assertThat(now(coverages.ofEnrolled(CHAIN, List.of(wallet.address())))).hasSize(1);

        postgres.sql("update gate.wallet set removed_at = now() - interval '33 days' where agent_id = ?", agent.id());

        eventually(() -> assertThat(now(coverages.ofEnrolled(CHAIN, List.of(wallet.address()))))
                .isEmpty());
        assertThat(now(outflows.since(CHAIN, null, 10_000)).orElseThrow().outflows())
                .filteredOn(each -> each.from().equals(wallet.address()))
                .hasSize(1);
    }
}

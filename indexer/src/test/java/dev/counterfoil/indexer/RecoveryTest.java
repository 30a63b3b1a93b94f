package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Changes;
import dev.counterfoil.index.Outflow;
import dev.counterfoil.index.Position;
import dev.counterfoil.index.Transfer;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class RecoveryTest extends IndexerTest {
    @ParameterizedTest(name = "{0} more blocks replaced by {1} more, while stopped: {2}")
    @CsvSource({"0, 2, false", "0, 3, true", "0, 4, true", "5, 0, false", "200, 0, true", "150, 180, true"})
    void aReorgTakesBackPaymentsAndRegistrations(int oldBlocks, int newBlocks, boolean stopped) {
        Wallet wallet = funded();
        Address undone = chain.wallet().address();
        Address instead = chain.wallet().address();
        Agent agent = enrol(wallet);
        profile(agent);
        long ancestor = chain.blocks().head();
        var fork = chain.blocks().snapshot();
        wallet.pays(undone, usd("1"));
        wallet.approves(undone, usd("1"));
        var registration = chain.register(wallet, "Undone");
        mine(oldBlocks);
        assertThat(paid(agent, undone)).isTrue();
        assertThat(registered(registration).slug()).isEqualTo("undone");
        Position read = changes(null).next();

        if (stopped) {
            indexer.close();
        }
        chain.blocks().revert(fork);
        wallet.pays(instead, usd("2"));
        chain.blocks().advance(Duration.ofSeconds(oldBlocks > 0 ? 1 : 0));
        mine(newBlocks - 1);
        if (stopped) {
            start(plan -> plan);
        }

        eventually(() -> assertThat(paid(agent, instead)).isTrue());
        assertThat(paid(agent, undone)).isFalse();
        assertThat(postgres.sql("select 1 from chain.registration where slug = 'undone'"))
                .isEmpty();
        Changes changes = changes(read);
        assertThat(changes.next().epoch()).isEqualTo(read.epoch());
        assertThat(changes.rewoundTo()).isLessThanOrEqualTo(ancestor);
        assertThat(changes.outflows())
                .filteredOn(each -> each.block() > ancestor)
                .extracting(Outflow::to)
                .containsExactly(instead);
        assertSameAsACleanRun();
    }

    @Test
    void aReorgBelowEveryStoredHeaderBeginsANewEpoch() {
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        var fork = chain.blocks().snapshot();
        wallet.pays(chain.wallet(), usd("1"));
        mine(20);
        postgres.sql("delete from chain.cursor");
        assertThat(sent(agent)).hasSize(1);
        Position read = changes(null).next();

        chain.blocks().revert(fork);
        mine(30);

        eventually(() -> assertThat(sent(agent)).isEmpty());
        assertThat(changes(read).next().epoch()).isNotEqualTo(read.epoch());
    }

    @Test
    void aNodeThatFallsBehindIsNoReorg() {
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        wallet.pays(chain.wallet(), usd("1"));
        mine(10);
        profile(agent);
        Position read = changes(null).next();

        for (int lag : new int[] {1, 4, 11, 500}) {
            front.lag(lag).resetCounts();
            eventually(() -> assertThat(front.calls()).isGreaterThan(5));
        }
        front.lag(0);
        wallet.pays(chain.wallet(), usd("2"));

        assertThat(sent(agent)).extracting(Transfer::usd).containsExactly(usd("1"), usd("2"));
        assertThat(changes(read).rewoundTo()).isNull();
        assertThat(changes(read).next().epoch()).isEqualTo(read.epoch());
    }

    @Test
    void connectionsCutAndRestartsAtRandomLoseAndDoubleNothing() {
        var random = new Random(11);
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        Address seller = chain.wallet().address();
        for (int i = 0; i < 40; i++) {
            wallet.pays(seller, usd("1"));
            switch (random.nextInt(8)) {
                case 0 -> postgres.sql("select pg_terminate_backend(pid) from pg_locks where locktype = 'advisory'");
                case 1, 2 -> {
                    indexer.close();
                    indexer = start(plan -> plan);
                }
                default -> {}
            }
        }

        assertThat(profile(agent).history().familiarity(seller, null).paidUsd()).isEqualTo(usd("40"));
        assertThat(changes(null).outflows())
                .filteredOn(each -> each.to().equals(seller))
                .hasSize(40);
        assertSameAsACleanRun();
    }

    @Test
    void aSecondReplicaStandsByAndThenTakesOver() {
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        eventually(() -> assertThat(indexer.isWriter()).isTrue());
        ChainIndexer second = start(plan -> plan);
        eventually(() -> assertThat(
                        postgres.sql(
                                "select 1 from pg_stat_activity where state = 'idle' and query like 'select pg_try_advisory_lock%'"))
                .isNotEmpty());
        assertThat(second.isWriter()).isFalse();

        indexer.close();
        wallet.pays(chain.wallet(), usd("1"));

        assertThat(sent(agent)).hasSize(1);
        assertThat(second.isWriter()).isTrue();
    }

    @Test
    void anEmptiedIndexIsRebuiltUnderANewEpoch() {
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        Address seller = chain.wallet().address();
        wallet.pays(seller, usd("1"));
        var before = contents();
        assertThat(paid(agent, seller)).isTrue();
        Position read = changes(null).next();

        postgres.sql("delete from chain.cursor");

        assertThat(contents()).isEqualTo(before);
        assertThat(changes(read).next().epoch()).isNotEqualTo(read.epoch());
        assertThat(changes(read).outflows()).extracting(Outflow::to).containsOnlyOnce(seller);
        eventually(() -> assertThat(
                        profile(agent).history().familiarity(seller, null).paidUsd())
                .isEqualTo(usd("1")));
    }

    @Test
    void itStartsWithTheNodeDownAndCatchesUpWhenItIsBack() {
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        indexer.close();
        front.goDown().resetCounts();
        start(plan -> plan);
        wallet.pays(chain.wallet(), usd("1"));
        mine(40);
        eventually(() -> assertThat(front.refusals()).isGreaterThan(3));

        front.comeBack();

        assertThat(sent(agent)).hasSize(1);
    }

    @Test
    void aRegistryThatIsSwitchedOffIsKeptUnservedAndLaterReadsOnlyWhatItMissed() {
        Wallet owner = chain.wallet();
        var kept = chain.register(owner, "Kept");
        mine((int) (800 - chain.blocks().head()));
        enrol(owner);
        registered(kept);
        contents();
        var events = postgres.sql("select count(*) from chain.registry_event");
        indexer.close();
        ChainIndexer without = start(plan -> new Plan(
                plan.profile(),
                plan.rpc(),
                null,
                plan.history(),
                plan.maxHistory(),
                plan.pollInterval(),
                false,
                false));
        var missed = chain.register(chain.wallet(), "Missed");
        mine(40);
        indexed();
        assertThat(postgres.sql("select count(*) from chain.registry_event")).isEqualTo(events);
        assertThatThrownBy(() -> registered(kept)).hasMessageContaining("not indexed here");
        assertThatThrownBy(() -> now(agents.resolve(operator.id(), CHAIN, Long.toString(kept.id()))))
                .hasMessageContaining("not indexed here");

        without.close();
        front.blocksPerGetLogs(20).resetCounts();
        indexer = start(plan -> plan);

        eventually(() -> assertThat(registered(missed).slug()).isEqualTo("missed"));
        assertThat(registered(kept).slug()).isEqualTo("kept");
        assertThat(front.calls("eth_getLogs"))
                .as("the whole registry would take 40 or more")
                .isLessThan(30);
        indexer.close();
        front.unlimited();
        start(plan -> plan);
        assertSameAsACleanRun();
    }

    private void mine(int blocks) {
        if (blocks > 0) {
            chain.blocks().mine(blocks);
        }
    }

    private Changes changes(Position after) {
        return now(outflows.since(CHAIN, after, 10_000)).orElseThrow();
    }
}

package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Transfer;
import io.quarkus.test.junit.QuarkusTest;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to the chain between the follower's reading the head and its reading the logs. */
@QuarkusTest
class RacesTest extends IndexerTest {
    @Test
    void aPaymentThatALaggingNodeLeftOutArrivesWithTheNextBlock() throws SQLException {
        Wallet wallet = funded();
        Address seller = chain.wallet().address();
        Agent agent = enrol(wallet);
        settle();
        profile(agent);
        indexer.close();
        wallet.pays(seller, usd("1"));

        afterTheHeadIsRead(() -> front.lag(1));
        assertThat(paid(agent, seller))
                .as("the node answered as if the block were empty")
                .isFalse();
        front.lag(0);
        chain.blocks().mine(1);

        assertThat(paid(agent, seller)).isTrue();
        assertThat(now(outflows.since(CHAIN, null, 10_000)).orElseThrow().outflows())
                .filteredOn(each -> each.to().equals(seller))
                .hasSize(1);
    }

    @ParameterizedTest(name = "then {0} blocks, after a restart: {1}")
    @CsvSource({"1, true", "40, false"})
    void aPaymentThatWasLeftOutSurvivesARestartOrALongStep(int blocks, boolean restart) throws SQLException {
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        settle();
        indexer.close();
        wallet.pays(chain.wallet(), usd("1"));
        afterTheHeadIsRead(() -> front.lag(1));
        assertThat(sent(agent)).isEmpty();

        front.goDown();
        if (restart) {
            indexer.close();
            start(plan -> plan);
        }
        chain.blocks().mine(blocks);
        front.lag(0).comeBack();

        assertThat(sent(agent)).hasSize(1);
    }

    @Test
    void aLongStepLosesNothingToANodeThatLacksItsLastBlocks() throws SQLException {
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        contents();
        indexer.close();
        chain.blocks().mine(40);
        wallet.pays(chain.wallet(), usd("1"));

        afterTheHeadIsRead(() -> front.lag(1));
        eventually(() -> assertThat(postgres.sql(
                        "select block >= ? from chain.cursor", chain.blocks().head() - 1))
                .containsExactly("t"));
        front.lag(0);
        chain.blocks().mine(1);

        assertThat(sent(agent)).hasSize(1);
    }

    @ParameterizedTest(name = "{0} blocks below the head")
    @ValueSource(ints = {0, 1, 2})
    void logsOfAnotherForkAreNeverCommittedUnderTheHeadThatWasRead(int depth) throws SQLException {
        Wallet wallet = funded();
        Agent agent = enrol(wallet);
        contents();
        indexer.close();
        var fork = chain.blocks().snapshot();
        payAndBury(wallet, "1", depth);
        var rewinds = postgres.sql("select rewinds from chain.cursor");

        afterTheHeadIsRead(() -> {
            chain.blocks().revert(fork);
            payAndBury(wallet, "2", depth);
        });

        assertThat(sent(agent)).extracting(Transfer::usd).containsExactly(usd("2"));
        assertThat(postgres.sql("select rewinds from chain.cursor"))
                .as("nothing had to be taken back")
                .isEqualTo(rewinds);
    }

    /** Makes earlier logs final. Proving them would ask for the head's header, which gives a lagging node away. */
    private void settle() {
        chain.blocks().mine(5);
        contents();
    }

    private void payAndBury(Wallet wallet, String dollars, int depth) {
        wallet.pays(chain.wallet(), usd(dollars));
        if (depth > 0) {
            chain.blocks().mine(depth);
        }
    }

    /** The follower reads the enrolled wallets between the two, so a lock on them holds it there. */
    private void afterTheHeadIsRead(Runnable change) throws SQLException {
        try (var connection = postgres.connect();
                var statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("lock table gate.wallet");
            front.resetCounts();
            indexer = start(plan -> plan);
            eventually(() -> assertThat(postgres.sql("""
                            select 1 from pg_locks waiting join pg_locks lease using (pid)
                            where not waiting.granted and lease.locktype = 'advisory'""")).isNotEmpty());
            assertThat(front.calls("eth_getBlockByNumber")).isOne();
            change.run();
            connection.rollback();
        }
    }
}

package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.devnet.Wallet;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class CensusTest extends IndexerTest {
    @AfterEach
    void endTheCensus() {
        indexer.close();
        postgres.sql("update chain.cursor set census_at = null");
    }

    @Test
    void everyBoundWalletIsTrackedUnaskedButNotOneThatWasOnlySentARegistration() {
        Wallet early = funded();
        chain.register(early, "Early");
        early.pays(chain.wallet(), usd("1"));
        Wallet receiver = funded();
        chain.register(chain.wallet(), "Gift").transferTo(receiver);

        restart(true, true);
        Wallet late = funded();
        chain.register(late, "Late");
        late.pays(chain.wallet(), usd("2"));

        eventually(() -> assertThat(paidInPublic(early)).containsExactly("1000000"));
        eventually(() -> assertThat(paidInPublic(late)).containsExactly("2000000"));
        assertThat(isTracked(receiver)).isFalse();
    }

    @Test
    void aWalletWhoseBindingAReorgUndidIsDropped() {
        restart(true, true);
        Wallet wallet = funded();
        var fork = chain.blocks().snapshot();
        chain.register(wallet, "Undone");
        eventually(() -> assertThat(isTracked(wallet)).isTrue());

        chain.blocks().revert(fork);
        chain.blocks().mine(3);

        eventually(() -> assertThat(isTracked(wallet)).isFalse());
    }

    @Test
    void aCensusOutlastsAStartWithoutItByAWeek() {
        Wallet wallet = funded();
        chain.register(wallet, "Counted");
        restart(true, true);
        eventually(() -> assertThat(isTracked(wallet)).isTrue());

        restart(false, true);
        wallet.pays(chain.wallet(), usd("3"));
        eventually(() -> assertThat(paidInPublic(wallet)).containsExactly("3000000"));

        postgres.sql("update chain.cursor set census_at = now() - interval '8 days'");
        eventually(() -> assertThat(isTracked(wallet)).isFalse());
    }

    @Test
    void thousandsOfWalletsAreReadInOneCallARangeAndGiveTheSameRows() {
        Wallet wallet = funded();
        enrol(wallet);
        wallet.paysByAuthorization(chain.wallet().address(), usd("1"));
        chain.contracts().vault().deposit(wallet, usd("2"));
        wallet.approves(chain.wallet().address(), usd("3"));
        List<String> byWallet = contents();
        indexer.close();
        postgres.sql("""
                insert into gate.wallet (operator_id, agent_id, address)
                select operator_id, id, substr(sha256(int4send(n)), 1, 20) from gate.agent, generate_series(1, 5000) n
                where operator_id = ?""", operator.id());
        postgres.sql("delete from chain.cursor");
        front.omitLogTimes(true).shuffleLogs(true).resetCounts();

        try {
            restart(false, false);

            assertThat(contents()).isEqualTo(byWallet);
            assertThat(front.calls("eth_getLogs"))
                    .as("by wallet, one range alone takes 12")
                    .isLessThan(12);
        } finally {
            postgres.sql("delete from gate.wallet where operator_id = ?", operator.id());
            eventually(() -> assertThat(postgres.sql("select count(*) < 1000 from chain.tracked"))
                    .containsExactly("t"));
        }
    }

    private boolean isTracked(Wallet wallet) {
        return !postgres.sql("select 1 from chain.tracked where wallet = ?", (Object)
                        wallet.address().bytes())
                .isEmpty();
    }

    private List<String> paidInPublic(Wallet wallet) {
        return postgres.sql("""
                select usd from chain.transfer join chain.coverage using (chain_id, wallet)
                where wallet = ? and outgoing and scope = 'public' and complete""", (Object) wallet.address().bytes());
    }
}

package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.indexer.backfill.Backfiller;
import dev.counterfoil.indexer.store.Lease;
import io.quarkus.test.junit.QuarkusTest;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Backfill alone, one step at a time. */
@QuarkusTest
class BackfillTest extends IndexerTest {
    @Test
    void newWalletsDoNotStarveAnEarlierOne() {
        Wallet earlier = chain.wallet();
        stepping(backfiller -> {
            front.blocksPerGetLogs(5);
            track(earlier, 300);
            for (int i = 0; i < 2; i++) {
                track(chain.wallet(), chain.blocks().head() + 1);
                backfiller.step();
            }
        });

        assertThat(coveredFrom(earlier)).isLessThan(300);
    }

    @Test
    void aRangeThatTheNodeRefusesDoesNotDiscardThoseBeforeIt() {
        Wallet wallet = funded();
        // An authorized payment leaves two logs, which is one more than the node will serve.
        long refused =
                wallet.paysByAuthorization(chain.wallet().address(), usd("1")).block();
        wallet.pays(chain.wallet(), usd("2"));
        stepping(backfiller -> {
            front.logsPerAnswer(1);
            track(wallet, chain.blocks().head() + 1);
            backfiller.step();
        });

        assertThat(coveredFrom(wallet)).isEqualTo(refused + 1);
        assertThat(postgres.sql("select usd from chain.transfer where wallet = ?", (Object)
                        wallet.address().bytes()))
                .containsExactly("2000000");
    }

    private void stepping(Consumer<Backfiller> steps) {
        contents();
        indexer.close();
        try (var lease = Lease.connect(vertx, postgres.url(ServiceRole.INDEXER), CHAIN)) {
            eventually(() -> assertThat(lease.tryAcquire()).isTrue());
            steps.accept(new Backfiller(plan(), lease));
        }
    }

    private void track(Wallet wallet, long fromBlock) {
        postgres.sql("""
                insert into chain.coverage (chain_id, scope, wallet, from_block, covered_since, complete)
                values (?, 'enrolled', ?, ?, now(), false)""", CHAIN, wallet.address().bytes(), fromBlock);
    }

    private long coveredFrom(Wallet wallet) {
        return Long.parseLong(postgres.sql("select from_block from chain.coverage where wallet = ?", (Object)
                        wallet.address().bytes())
                .get(0));
    }
}

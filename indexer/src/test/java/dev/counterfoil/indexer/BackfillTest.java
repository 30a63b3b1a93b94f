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
        stepping(step -> {
            front.blocksPerGetLogs(5);
            track(earlier, 300);
            for (int i = 0; i < 2; i++) {
                track(chain.wallet(), chain.blocks().head() + 1);
                step.run();
            }
        });

        assertThat(coveredFrom(earlier)).isLessThan(300);
    }

    @Test
    void aBlockWithMoreLogsThanTheNodeServesIsReadFromItsReceipts() {
        Wallet wallet = funded();
        // An authorized payment leaves two logs, which is one more than the node will serve.
        long crowded =
                wallet.paysByAuthorization(chain.wallet().address(), usd("1")).block();
        wallet.pays(chain.wallet(), usd("2"));

        stepping(step -> {
            front.logsPerAnswer(1).resetCounts();
            track(wallet, chain.blocks().head() + 1);
            while (coveredFrom(wallet) > crowded) {
                step.run();
            }
        });

        assertThat(front.calls("eth_getTransactionReceipt")).isPositive();
        assertThat(postgres.sql(
                        "select usd || ' ' || (nonce is not null) from chain.transfer where wallet = ? and outgoing order by block",
                        (Object) wallet.address().bytes()))
                .containsExactly("1000000 true", "2000000 false");
    }

    private void stepping(Consumer<Runnable> steps) {
        contents();
        indexer.close();
        try (var lease = Lease.connect(vertx, postgres.url(ServiceRole.INDEXER), CHAIN)) {
            eventually(() -> assertThat(lease.tryAcquire()).isTrue());
            var term = Term.begin(plan(), lease);
            var backfiller = new Backfiller(term);
            steps.accept(() -> {
                var cursor = lease.cursor().orElseThrow();
                lease.commit(commit -> term.watchlist().load(commit, cursor));
                assertThat(backfiller.step(false)).isTrue();
            });
        }
    }

    private void track(Wallet wallet, long fromBlock) {
        postgres.sql("""
                with scan as (
                    insert into chain.scan (chain_id, scope, from_block, confirmed_from, covered_since)
                    values (?, 'enrolled', ?, ?, now()) returning *)
                insert into chain.tracked (chain_id, scan_id, scope, wallet) select chain_id, id, scope, ? from scan""", CHAIN, fromBlock, fromBlock, wallet.address().bytes());
    }

    private long coveredFrom(Wallet wallet) {
        return Long.parseLong(postgres.sql("select from_block from chain.coverage where wallet = ?", (Object)
                        wallet.address().bytes())
                .get(0));
    }
}

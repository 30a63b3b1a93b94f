package dev.counterfoil.indexer;

import static dev.counterfoil.devnet.Devnet.usd;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.testkit.rpc.RangeRefusal;
import dev.counterfoil.testkit.rpc.Refused;
import dev.counterfoil.testkit.rpc.SizeRefusal;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The index read again from nothing. */
@QuarkusTest
class RebuildTest extends IndexerTest {
    @Test
    void underEachRefusalTheIndexComesOutTheSame() {
        Wallet wallet = funded();
        enrol(wallet);
        var agent = chain.register(wallet, "Refused");
        for (int i = 0; i < 6; i++) {
            wallet.pays(chain.wallet(), usd("1"));
            agent.ratedBy(chain.wallet(), i, "");
        }
        List<String> clean = contents();
        long blocks = chain.blocks().head() / 4;
        front.shuffleLogs(true);

        for (RangeRefusal refusal : RangeRefusal.values()) {
            assertThat(rebuilt(() -> front.blocksPerGetLogs(blocks, refusal)))
                    .as(refusal.name())
                    .isEqualTo(clean);
            assertThat(front.refusals(Refused.BLOCK_RANGE)).as(refusal.name()).isBetween(1L, 30L);
        }
        int logs = Math.max(5, clean.size() / 8);
        for (SizeRefusal refusal : SizeRefusal.values()) {
            assertThat(rebuilt(() -> front.logsPerAnswer(logs, refusal)))
                    .as(refusal.name())
                    .isEqualTo(clean);
            assertThat(front.refusals(Refused.LOG_COUNT)).as(refusal.name()).isPositive();
        }
    }

    @Test
    void theWholeSchemaCanBeDroppedWhileItRunsAndTakesNothingElseWithIt() {
        enrol(funded());
        List<String> before = contents();
        String others = """
                select c.oid::regclass::text from pg_class c where relnamespace <> 'chain'::regnamespace and relkind in ('r', 'v', 'p', 'S')
                union all select p.oid::regproc::text from pg_proc p where pronamespace <> 'chain'::regnamespace and p.oid > 16384
                union all select conname from pg_constraint where connamespace <> 'chain'::regnamespace order by 1""";
        List<String> outside = postgres.sql(others);

        // It can lose a deadlock to a commit that is under way.
        eventually(() -> postgres.sql("drop schema chain cascade"));

        assertThat(contents()).isEqualTo(before);
        assertThat(postgres.sql(others)).isEqualTo(outside);
    }

    private List<String> rebuilt(Runnable limit) {
        indexer.close();
        postgres.sql("delete from chain.cursor");
        front.unlimited().resetCounts();
        limit.run();
        restart(false, false);
        return contents();
    }
}

package dev.counterfoil.acceptance.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.acceptance.Child;
import dev.counterfoil.acceptance.Product;
import dev.counterfoil.database.ServiceRole;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.devnet.Wallet;
import dev.counterfoil.testkit.postgres.TestPostgres;
import dev.counterfoil.testkit.rpc.RangeRefusal;
import dev.counterfoil.testkit.rpc.Refused;
import dev.counterfoil.testkit.rpc.RpcFront;
import dev.counterfoil.testkit.rpc.SizeRefusal;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The packaged indexer, through everything that a node and a machine can do to it at once. */
class FaultsTest {
    /** Another seed is another ordeal: {@code -Dcounterfoil.seed=N}. */
    private final Random random = new Random(Long.getLong("counterfoil.seed", 1));

    private static final String ROWS = """
            select line from (
                select 'transfer ' || (to_jsonb(t) - 'seq')::text || (seq is null) from chain.transfer t
                union all select 'approval ' || to_jsonb(t)::text from chain.approval t
                union all select 'event ' || to_jsonb(t)::text from chain.registry_event t
                union all select 'registration ' || (to_jsonb(t) - 'serial')::text from chain.registration t
                union all select 'binding ' || to_jsonb(t)::text from chain.binding t
                union all select 'feedback ' || (to_jsonb(t) - 'serial')::text from chain.feedback t
                union all select 'revocation ' || to_jsonb(t)::text from chain.feedback_revocation t
                union all select 'response ' || to_jsonb(t)::text from chain.feedback_response t
                union all select 'request ' || to_jsonb(t)::text from chain.validation_request t
                union all select 'answer ' || to_jsonb(t)::text from chain.validation_response t
                union all select concat_ws(' ', 'coverage', scope, wallet, from_block) from chain.coverage
                union all select concat_ws(' ', 'cursor', block, block_hash) from chain.cursor
                union all select 'state ' || to_jsonb(t)::text from chain.registry_state t) rows(line)
            order by 1""";

    private final Devnet chain = Devnet.start();
    private final TestPostgres postgres = TestPostgres.start();
    private final RpcFront front = RpcFront.before(chain.url());
    private Child indexer;

    @AfterEach
    void stop() {
        indexer.close();
        front.close();
        postgres.close();
        chain.close();
    }

    @Test
    void afterFaultsReorgsAndKillsTheIndexIsThatOfACleanRunAndARebuildLosesNoVerdict() {
        var story = new Happenings(chain, random);
        enrol(story.enrolled());
        story.happen(60);
        front.shuffleLogs(true);

        for (int depth : new int[] {64, 1 + random.nextInt(63), 2}) {
            indexer = start(front.url(), "--census");
            misbehave();
            awaitCalls(20 + random.nextInt(40));
            story.happen(10);
            story.reorg(depth, this::awaitHead);
            misbehave();
            if (depth == 2) {
                front.stallNext("eth_getBlockByNumber");
                indexer.await("a stalled call", () -> front.refusals(Refused.STALLED) > 0);
                awaitHead();
            }
            awaitCalls(1 + random.nextInt(30));
            indexer.kill();
            story.happen(5);
        }
        assertThat(List.of(Refused.LOST, Refused.BLOCK_RANGE)).allMatch(fault -> front.refusals(fault) > 0);
        assertThat(postgres.sql("select rewinds > 0 from chain.cursor")).containsExactly("t");

        front.unlimited().lag(0).refuseBatches(false).loseLogs(log -> false);
        assertThat(start(front.url(), "--census", "--once").exitCode()).isZero();
        List<String> survived = postgres.sql(ROWS);
        String verdicts = "select id::text from ledger.indexer_record where kind like 'claim%' order by 1";
        List<String> judged = postgres.sql(verdicts);

        postgres.sql("drop schema chain cascade");
        assertThat(start(chain.url(), "--census", "--once").exitCode()).isZero();

        assertThat(survived).containsExactlyElementsOf(postgres.sql(ROWS));
        assertThat(survived.stream()
                        .map(row -> row.substring(0, row.indexOf(' ')))
                        .distinct())
                .hasSize(13);
        assertThat(postgres.sql(verdicts)).isNotEmpty().isEqualTo(judged);
    }

    /**
     * No log is lost twice. One that the only node withholds from two readings running, and that no numbering shows,
     * cannot be known to exist.
     */
    private final Set<String> lost = ConcurrentHashMap.newKeySet();

    private void misbehave() {
        var dice = new Random(random.nextLong());
        front.blocksPerGetLogs(10 + random.nextInt(30), any(RangeRefusal.values()))
                .logsPerAnswer(5 + random.nextInt(10), any(SizeRefusal.values()))
                .refuseBatches(random.nextBoolean())
                .omitLogTimes(random.nextBoolean())
                .lag(random.nextInt(2))
                .loseLogs(log -> dice.nextInt(5) == 0 && lost.add(log.path("blockHash") + " " + log.path("logIndex")));
    }

    private <T> T any(T[] values) {
        return values[random.nextInt(values.length)];
    }

    private void awaitCalls(int more) {
        long enough = front.calls() + more;
        indexer.await("calls to the node", () -> front.calls() >= enough);
    }

    private void awaitHead() {
        long head = chain.blocks().head();
        indexer.await(
                "the head",
                () -> postgres.sql("select 1 from chain.cursor where block >= ?", head - 1)
                                .size()
                        == 1);
    }

    private void enrol(Wallet wallet) {
        postgres.sql("""
                with agent as (insert into gate.agent (operator_id, name) values (?, 'own') returning *)
                insert into gate.wallet (operator_id, agent_id, address) select operator_id, id, ? from agent""", postgres.operator("operator").id(), wallet.address().bytes());
    }

    private Child start(URI node, String... options) {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                Product.home()
                        .resolve("indexer/target/quarkus-app/quarkus-run.jar")
                        .toString()));
        command.addAll(List.of(options));
        return Child.start(
                "indexer",
                Map.of(
                        "COUNTERFOIL_DATABASE_URL", postgres.url(ServiceRole.INDEXER),
                        "COUNTERFOIL_RPC", Devnet.CHAIN_ID + "=" + node,
                        "COUNTERFOIL_INDEX_POLL_INTERVAL", "50ms",
                        "COUNTERFOIL_OUTBOUND_REACH", "loopback",
                        "QUARKUS_HTTP_PORT", "0"),
                command);
    }
}

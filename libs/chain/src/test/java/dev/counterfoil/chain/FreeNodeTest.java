package dev.counterfoil.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.chain.rpc.LogFilter;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.devnet.Devnet;
import dev.counterfoil.testkit.rpc.Refused;
import io.smallrye.mutiny.Uni;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Five requests a second and 500 blocks a call, shared with an indexer that would take them all. */
class FreeNodeTest extends OnLocalChain {
    private final AtomicInteger backfilled = new AtomicInteger();
    private final AtomicInteger followed = new AtomicInteger();

    @ParameterizedTest(name = "indexer in the same process: {0}; batches count by entry: {1}")
    @CsvSource({"true, false", "false, false", "false, true"})
    void coldPayeesAreMeasuredWhileTheIndexerKeepsMoving(boolean sameProcess, boolean byEntry) {
        Address sweeper = DEMO.cast().payees().sweeper();
        List<List<Address>> bursts = List.of(burst(0), burst(1), burst(2));
        Chain indexer = sameProcess ? chain : open(Profiles.LOCAL, front.url());
        (byEntry ? front.callsPerSecond(5) : front.requestsPerSecond(5)).blocksPerGetLogs(500);
        indexFlatOut(indexer);
        Awaitility.await().pollInterval(Duration.ofMillis(5)).until(() -> front.refusals(Refused.RATE) > 0);

        for (List<Address> burst : bursts) {
            // The Gate asks for flows beside each state, and lets them finish in the background.
            burst.forEach(payee -> chain.payees().flows(payee).subscribe().with(flows -> {}));
            assertThat(states(burst)).allSatisfy(state -> {
                assertThat(value(state.code()).sweeper()).isFalse();
                assertThat(value(state.freeze()).frozen()).isFalse();
            });
            assertThat(value(states(List.of(sweeper)).get(0).code()).sweeper()).isTrue();
        }

        int backfilledSoFar = backfilled.get();
        int followedSoFar = followed.get();
        Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .until(() -> backfilled.get() > backfilledSoFar && followed.get() > followedSoFar);
    }

    @Test
    void aBurstOfColdPayeesCostsNoMoreRequestsThanTheNodeTakesInASecond() throws Exception {
        var requests = new AtomicInteger();
        URI counted = nodeThat((request, node) -> {
            requests.incrementAndGet();
            return node.apply(request);
        });
        Chain gate = open(Profiles.LOCAL, counted);
        await(gate.rpc().blockNumber(Priority.HEAD));
        List<Address> burst = burst(3);
        requests.set(0);

        // Asked on the chain's thread, so that the burst arrives whole.
        List<PayeeState> states = await(Uni.join()
                .all(burst.stream().map(gate.payees()::state).toList())
                .andFailFast()
                .runSubscriptionOn(gate.rpc().thread()));

        assertThat(states)
                .allSatisfy(state -> assertThat(value(state.code()).sweeper()).isFalse());
        assertThat(requests).hasValueBetween(1, 5);
    }

    /** Twenty payees never seen before, five of them contracts with code never seen before. */
    private static List<Address> burst(int round) {
        var payees = new ArrayList<>(strangers(15));
        for (int i = 0; i < 5; i++) {
            payees.add(planted("00%02x%02x00".formatted(round, i)));
        }
        return payees;
    }

    private List<PayeeState> states(List<Address> payees) {
        return together(payees.stream().map(chain.payees()::state).toList());
    }

    private void indexFlatOut(Chain indexer) {
        LogFilter filter = LogFilter.of(List.of(Devnet.USDC)).party(1, strangers(1));
        List<Long> blocks = LongStream.range(0, 10).boxed().toList();
        for (int worker = 0; worker < 3; worker++) {
            forever(indexer.rpc().logsOnce(filter, 0, 300, Priority.BACKFILL), backfilled);
        }
        forever(indexer.rpc().headers(blocks, Priority.BACKFILL), backfilled);
        forever(indexer.rpc().blockNumber(Priority.HEAD), followed);
    }

    private void forever(Uni<?> work, AtomicInteger done) {
        var running = work.repeat().indefinitely().subscribe().with(result -> done.incrementAndGet(), closed -> {});
        closing(running::cancel);
    }
}

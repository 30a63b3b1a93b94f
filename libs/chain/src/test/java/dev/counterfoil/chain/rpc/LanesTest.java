package dev.counterfoil.chain.rpc;

import static dev.counterfoil.chain.rpc.Priority.BACKFILL;
import static dev.counterfoil.chain.rpc.Priority.BACKGROUND;
import static dev.counterfoil.chain.rpc.Priority.CHECK;
import static dev.counterfoil.chain.rpc.Priority.HEAD;
import static java.util.Collections.frequency;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LanesTest {
    private final Lanes lanes = new Lanes();

    @BeforeEach
    void queueABacklog() {
        List.of(HEAD, BACKGROUND, BACKFILL).forEach(priority -> queue(priority, 100));
    }

    @Test
    void checksGoAheadOfAllThatWasWaiting() {
        send(7);
        queue(CHECK, 10);

        assertThat(send(10)).containsOnly(CHECK);
    }

    @Test
    void backfillGetsAsManyTurnsAsFlowsAndTheHeadTwiceAsMany() {
        List<Priority> sent = send(100);

        assertThat(frequency(sent, HEAD)).isEqualTo(50);
        assertThat(frequency(sent, BACKGROUND)).isEqualTo(25);
        assertThat(frequency(sent, BACKFILL)).isEqualTo(25);
    }

    private void queue(Priority priority, int calls) {
        for (int i = 0; i < calls; i++) {
            lanes.add(new Call<>(priority, "eth_blockNumber", List.of(), Wire::quantity));
        }
    }

    private List<Priority> send(int requests) {
        var sent = new ArrayList<Priority>();
        while (sent.size() < requests) {
            Priority next = lanes.next().orElseThrow();
            lanes.take(next, 1);
            lanes.landed(next);
            sent.add(next);
        }
        return sent;
    }
}

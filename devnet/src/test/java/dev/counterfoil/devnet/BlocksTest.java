package dev.counterfoil.devnet;

import static dev.counterfoil.devnet.Devnet.usd;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.counterfoil.core.value.Usd;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BlocksTest {
    @AutoClose
    private final Devnet chain = Devnet.start();

    private final Blocks blocks = chain.blocks();
    private final Wallet wallet = chain.wallet();

    @Test
    void manyBlocksInASecondDoNotPushTheClockAhead() {
        for (int i = 0; i < 50; i++) {
            chain.mint(wallet, usd("1"));
        }
        blocks.mine(200);

        assertClockIsAheadBy(Duration.ZERO);
    }

    @Test
    void logsOutliveTheStatesThatAreKept() {
        long old = chain.mint(wallet, usd("1")).block();

        assertThat(blocks.mine(1000)).isEqualTo(old + 1000);

        assertThat(chain.rpc().call("eth_getLogs", Map.of("fromBlock", Rpc.hex(old))))
                .hasSize(2);
    }

    @Test
    void anAdvancedClockStaysAheadAndCannotGoBack() {
        blocks.advance(ofDays(2));

        assertClockIsAheadBy(ofDays(2));
        assertThatThrownBy(blocks::catchUp).hasMessageContaining("cannot go back");
    }

    @Test
    void aRevertDropsBlocksWithTheirLogsButNotTheTime() {
        var snapshot = blocks.snapshot();
        Mined dropped = chain.mint(wallet, usd("1"));
        blocks.advance(ofDays(1));

        blocks.revert(snapshot);

        assertThat(blocks.mine(1)).isEqualTo(dropped.block());
        assertThat(wallet.balance()).isEqualTo(Usd.ZERO);
        assertThat(chain.rpc().call("eth_getLogs", Map.of("fromBlock", Rpc.hex(dropped.block()))))
                .isEmpty();
        assertClockIsAheadBy(ofDays(1));
        assertThatThrownBy(() -> blocks.revert(snapshot)).hasMessageContaining("has been used");
    }

    @Test
    void ticksMineEmptyBlocksAndLoseNoTransaction() {
        long start = blocks.head();
        blocks.startTicking();

        long mints = 0;
        for (Instant end = Instant.now().plusSeconds(2); Instant.now().isBefore(end); mints++) {
            chain.mint(wallet, usd("0.000001"));
        }

        assertThat(wallet.balance()).isEqualTo(new Usd(mints));
        long withoutTicks = start + mints;
        await().until(() -> blocks.head() > withoutTicks);
    }

    private void assertClockIsAheadBy(Duration lead) {
        Instant before = Instant.now();
        Instant mined = blocks.timeOf(blocks.mine(1)).minus(lead);
        assertThat(mined).isBetween(before.minusSeconds(3), Instant.now());
    }
}

package dev.counterfoil.blast.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.blast.store.Holder;
import dev.counterfoil.blast.store.Known;
import dev.counterfoil.blast.store.Measured;
import dev.counterfoil.blast.store.Memory;
import dev.counterfoil.core.blast.Assessment.Moment;
import dev.counterfoil.core.blast.Stretch;
import dev.counterfoil.core.blast.WalletState;
import dev.counterfoil.core.facts.PayeeState.CodeKind;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.index.ApprovalFeed.Held;
import dev.counterfoil.index.WalletCoverage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FindingsTest {
    /** A block a day. */
    private static Instant timeOf(long block) {
        return Instant.EPOCH.plus(Duration.ofDays(block));
    }

    /** At block 200, with the index reaching back to block 20 and the scan to 198. */
    private static Measured measured(boolean allIndexed) {
        var trail = new Trail(Address.ZERO, Memory.NONE, 200, token -> true);
        trail.took(new Stretch(198, 200), List.of(), true);
        var held = new Held(new WalletCoverage(20, timeOf(20)), true, 200, 0, 0, List.of());
        var known = new Known(new Holder(Holder.PUBLIC, Address.ZERO), 0, 0, null, null, Memory.NONE);
        var control = new WalletState.Control(CodeKind.PLAIN_KEY, null, null, false, null);
        return Findings.of(known, held, allIndexed, trail, 199)
                .measured(
                        new WalletState(Address.ZERO, control, List.of(), List.of()),
                        new Moment(1, 200, Bytes32.of(new byte[32]), timeOf(200), timeOf(200), 0),
                        "spent",
                        FindingsTest::timeOf);
    }

    @Test
    void theIndexLendsItsReachOnlyToTheTokensThatItFollows() {
        Measured wrapped = measured(false);
        assertThat(wrapped.radius().search().since()).isEqualTo(timeOf(198));
        assertThat(wrapped.radius().search().indexedSince()).isEqualTo(timeOf(20));
        assertThat(wrapped.searchedSince()).isEqualTo(timeOf(198));
        assertThat(wrapped.thin()).isTrue();

        Measured indexed = measured(true);
        assertThat(indexed.radius().search().since()).isEqualTo(timeOf(20));
        assertThat(indexed.searchedSince()).isEqualTo(timeOf(20));
        assertThat(indexed.thin()).isFalse();
    }
}

package dev.counterfoil.blast.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.blast.store.Memory;
import dev.counterfoil.core.blast.Stretch;
import dev.counterfoil.core.value.Address;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TrailTest {
    private static final int FINALITY = 3;

    @Test
    void overManyShortScansOnlyFinalBlocksThatWereReadAreRememberedAndNoneOfThoseIsReadAgain() {
        var random = new Random(2612);
        int finished = 0;
        for (int trial = 0; trial < 500; trial++) {
            var readWhenFinal = new BitSet();
            Memory memory = Memory.NONE;
            int head = random.nextInt(100);
            for (int scan = 0; scan < 12; scan++, head += random.nextInt(20)) {
                var trail = new Trail(Address.ZERO, memory, head, token -> true);
                Stretch before = memory.scanned();
                for (int calls = random.nextInt(5); calls > 0 && trail.wanted().length() > 0; calls--) {
                    int to = (int) trail.wanted().to();
                    int from = (int) Math.max(trail.wanted().from(), to - 9);
                    assertThat(before == null || to < before.from() || from > before.to())
                            .isTrue();
                    trail.took(new Stretch(from, to), List.of(), true);
                    readWhenFinal.set(from, Math.max(from, Math.min(to, head - FINALITY) + 1));
                }
                memory = trail.memory(head - FINALITY, List.of());
                Stretch kept = memory.scanned();
                if (kept != null) {
                    assertThat((long) readWhenFinal.nextClearBit((int) kept.from()))
                            .isGreaterThan(kept.to());
                }
            }
            finished += memory.scanned() != null && memory.scanned().from() == 0 ? 1 : 0;
        }
        assertThat(finished).as("scans that came down to the first block").isPositive();
    }
}

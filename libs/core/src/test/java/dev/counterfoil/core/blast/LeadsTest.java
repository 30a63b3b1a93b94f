package dev.counterfoil.core.blast;

import static dev.counterfoil.core.blast.AssessmentTest.address;
import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.blast.Lead.Via;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LeadsTest {
    @Test
    void junkCannotCrowdOutAListedTokensLead() {
        var real = new Lead(address(1), address(2), Via.PERMIT2);
        List<Lead> junk = IntStream.range(10, 1000)
                .mapToObj(i -> new Lead(address(i), address(2), Via.ERC20))
                .toList();

        Leads leads = Leads.NONE.with(List.of(real, real), address(1)::equals).with(junk, address(1)::equals);

        assertThat(leads.all()).hasSize(BlastDefinition.OTHER_LEADS + 1).contains(real);
        assertThat(leads.listedDropped()).isFalse();
        assertThat(leads.othersDropped()).isTrue();
        assertThat(Lead.unpack(Lead.pack(leads.all()))).isEqualTo(leads.all());
    }

    @Test
    void aSearchReachesDownExactlyToTheFirstBlockThatNoPartHolds() {
        var random = new Random(20);
        for (int trial = 0; trial < 2000; trial++) {
            var held = new BitSet();
            var parts = new Stretch[random.nextInt(4)];
            for (int i = 0; i < parts.length; i++) {
                int from = random.nextInt(25);
                int length = random.nextInt(15);
                parts[i] = new Stretch(from, from + length - 1L);
                held.set(from, from + length);
            }

            assertThat(Stretch.downFrom(20, parts)).isEqualTo(new Stretch(held.previousClearBit(20) + 1L, 20));
        }
    }
}

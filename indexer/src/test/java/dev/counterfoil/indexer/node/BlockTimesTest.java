package dev.counterfoil.indexer.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockTimesTest {
    private static final Duration GAP = Duration.ofSeconds(12);

    @Test
    void everyTimeIsRightHoweverManySlotsWereMissed() {
        var random = new Random(2);
        for (int round = 0; round < 200; round++) {
            double missed = Math.pow(random.nextDouble(), 4);
            Map<Long, Instant> truth = new HashMap<>();
            Instant time = Instant.EPOCH;
            for (long block = 0; block < 500; block++) {
                time = time.plus(GAP.multipliedBy(random.nextDouble() < missed ? 1 + random.nextInt(3) : 1));
                truth.put(block, time);
            }
            List<Long> wanted = random.longs(random.nextInt(400), 0, 500)
                    .distinct()
                    .sorted()
                    .boxed()
                    .toList();
            List<Long> asked = new ArrayList<>();

            var times = BlockTimes.of(wanted, GAP, blocks -> {
                asked.addAll(blocks);
                return blocks.stream().collect(Collectors.toMap(block -> block, truth::get));
            });

            assertThat(times).containsOnlyKeys(wanted);
            assertThat(truth).containsAllEntriesOf(times);
            assertThat(asked).doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @CsvSource({"12, 2", "0, 1000"})
    void evenBlocksCostTwoHeadersOnlyWhereTheChainPromisesItsGap(int promised, int headers) {
        List<Long> asked = new ArrayList<>();

        BlockTimes.of(LongStream.range(0, 1000).boxed().toList(), Duration.ofSeconds(promised), blocks -> {
            asked.addAll(blocks);
            return blocks.stream()
                    .collect(Collectors.toMap(block -> block, block -> Instant.ofEpochSecond(12 * block)));
        });

        assertThat(asked).hasSize(headers);
    }
}

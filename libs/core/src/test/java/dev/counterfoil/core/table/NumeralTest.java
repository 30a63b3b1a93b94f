package dev.counterfoil.core.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class NumeralTest {
    @Test
    void theShortWayReadsEveryCellAsThePatternsDo() {
        var random = new Random(1);
        int numbers = 0;
        for (int i = 0; i < 20_000; i++) {
            String cell = random.ints(1 + random.nextInt(9), 0, 14)
                    .mapToObj(index -> "0012345679.,.-".substring(index, index + 1))
                    .collect(Collectors.joining());
            assertThat(Numeral.of(cell)).as(cell).isEqualTo(Numeral.dressed(cell));
            numbers += Numeral.of(cell) == null ? 0 : 1;
        }
        assertThat(numbers).isGreaterThan(5000);
    }

    @Test
    void aTimeIsReadAsTheJdkWritesIt() {
        var random = new Random(2);
        for (int i = 0; i < 2000; i++) {
            Instant time = Instant.ofEpochSecond(
                    random.nextLong(100_000_000, 5_000_000_000L), i % 2L * random.nextInt(1_000_000_000));
            String text = time.atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-48, 49) * 900))
                    .toString();
            assertThat(Timestamp.parse(text, null)).as(text).isEqualTo(time);
        }
    }
}

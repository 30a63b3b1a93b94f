package dev.counterfoil.core.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.history.Familiarity;
import dev.counterfoil.core.policy.Situation;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Json;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SeenTest {
    private final Random random = new Random(13);

    private <T> T orNull(T value) {
        return random.nextBoolean() ? value : null;
    }

    @Test
    void theShortFormLosesNothing() {
        for (int i = 0; i < 2000; i++) {
            Instant time = Instant.ofEpochMilli(random.nextInt(3) * 900_000_000_123L);
            var index = new Situation.Index(
                    orNull(random.nextLong(3)),
                    orNull(random.nextLong(3)),
                    new Coverage(random.nextBoolean(), orNull(time), orNull(random.nextLong(3))));
            Measurement<Familiarity> familiarity = random.nextInt(4) == 0
                    ? new Measurement.NotMeasured<>("not yet")
                    : new Familiarity(
                                    random.nextBoolean(),
                                    random.nextBoolean(),
                                    orNull(Address.ZERO),
                                    new Usd(random.nextInt(3)))
                            .measured(time, random.nextInt(3));

            Seen stored = Json.read(Json.write(Seen.of(index, familiarity)), Seen.class);

            assertThat(stored.index()).isEqualTo(index);
            assertThat(stored.familiarity()).isEqualTo(familiarity);
        }
    }
}

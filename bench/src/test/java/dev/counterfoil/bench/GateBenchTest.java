package dev.counterfoil.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Needs opa and wrk. The benchmark itself fails if the two engines disagree or an answer is not recorded. */
@Tag("full")
class GateBenchTest {
    @Test
    void onASmallMarketTheGateAndOpaGiveTheSameDecisionsOfEveryKind() throws IOException {
        assertThat(GateBench.run(new Market.Size(40, 400, 2000), Duration.ofSeconds(1), 1))
                .contains("allow=", "log=", "warn=", "block=");
    }
}

package dev.counterfoil.indexer.follow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.counterfoil.chain.ChainProfile;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PollingTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "one poll a block when blocks are on time, 2000, false, 700, 2000",
        "a block seen late does not delay the next, 12000, false, 5000, 7700",
        "an overdue block is asked for at the interval, 12000, false, 13000, 1000",
        "a clock that is behind costs at most a block, 2000, false, -60000, 2000",
        "fast blocks are asked for at the interval, 400, false, 0, 1000",
        "a block on demand is always due, 12000, true, 0, 1000"
    })
    void theHeadIsAskedForWhenABlockIsDue(String what, long blockTime, boolean onDemand, long headAge, long rest) {
        var profile = new ChainProfile(1, "any", true, List.of(), null, 1, Duration.ofMillis(blockTime), onDemand);
        Instant asked = Instant.parse("2026-01-01T00:00:00Z");

        assertThat(Polling.next(profile, Duration.ofSeconds(1), asked, asked.minusMillis(headAge)))
                .as(what)
                .isEqualTo(asked.plusMillis(rest));
    }
}

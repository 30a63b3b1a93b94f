package dev.counterfoil.chain.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class LimitTest {
    private static final long MINUTE = 60_000;

    private final Limit span = new Limit(10_000, 1_000_000);

    @Test
    void aGuessedCeilingHoldsForAWhileAndThenExpires() {
        span.forbidden(2, OptionalLong.empty(), 0);

        assertThat(grownAt(4 * MINUTE)).isEqualTo(1);
        assertThat(grownAt(6 * MINUTE)).isEqualTo(1_000_000);
    }

    @Test
    void aStatedCeilingOutlastsAGuessedOne() {
        span.forbidden(10_000, OptionalLong.of(3000), 0);
        span.forbidden(2, OptionalLong.empty(), 0);

        assertThat(grownAt(60 * MINUTE)).isEqualTo(3000);
    }

    private long grownAt(long now) {
        for (int call = 0; call < 200; call++) {
            span.served(span.size(), now);
        }
        return span.size();
    }
}

package dev.counterfoil.platform.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.counterfoil.platform.problem.Problem;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AnonymousLimitTest {
    private record Settings(boolean enabled, int rate, int burst) implements AnonymousLimit.Config {
        @Override
        public Optional<String> portalSecret() {
            return Optional.empty();
        }
    }

    private static int status(AnonymousLimit limit, String client) {
        return limit.admit(client)
                .replaceWith(200)
                .onFailure()
                .recoverWithItem(refusal -> ((Problem) refusal).status())
                .await()
                .indefinitely();
    }

    @Test
    void eachClientGetsItsBurstAndThenItsRate() {
        var limit = new AnonymousLimit(new Settings(true, 1, 5));
        assertThat(IntStream.range(0, 100).map(i -> status(limit, "first")))
                .startsWith(200, 200, 200, 200, 200)
                .contains(429);
        assertThat(status(limit, "second")).isEqualTo(200);
        await().until(() -> status(limit, "first") == 200);
    }

    @Test
    void switchedOffItAsksForAToken() {
        assertThat(status(new AnonymousLimit(new Settings(false, 1, 5)), "first"))
                .isEqualTo(401);
    }
}

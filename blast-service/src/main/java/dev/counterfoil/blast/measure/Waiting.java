package dev.counterfoil.blast.measure;

import dev.counterfoil.platform.problem.Problem;
import io.smallrye.mutiny.Uni;
import java.time.Duration;

/** Blocks for a node's answer. */
final class Waiting {
    private Waiting() {}

    /** Past the time the call is cancelled, and a 503 {@link Problem} is thrown. */
    static <T> T atMost(Duration time, Uni<T> answer) {
        return answer.ifNoItem()
                .after(time)
                .failWith(() -> Problem.Code.UNAVAILABLE.because("the node did not answer in time"))
                .await()
                .indefinitely();
    }
}

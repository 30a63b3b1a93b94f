package dev.counterfoil.acceptance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Ways to wait for answers and to read them. */
public final class Answers {
    private Answers() {}

    public static ConditionFactory eventually() {
        return Awaitility.await().pollInSameThread().atMost(Child.PATIENCE);
    }

    static String decision(JsonNode check) {
        return check.path("decision").asText();
    }

    static List<String> reasons(JsonNode check) {
        return check.path("reasons").findValuesAsText("code");
    }

    /** The values of a status with one chain, by id. */
    static Map<String, String> figures(JsonNode status) {
        return status.path("figures")
                .valueStream()
                .collect(Collectors.toMap(figure -> figure.path("id").asText(), figure -> figure.path("value")
                        .asText()));
    }

    /** Runs the calls on a thread each, all let go together. */
    public static <T> List<T> atOnce(int count, IntFunction<T> call) {
        var threads = Executors.newFixedThreadPool(count);
        var gate = new Phaser(count);
        try {
            List<CompletableFuture<T>> calls = IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.supplyAsync(
                            () -> {
                                gate.arriveAndAwaitAdvance();
                                return call.apply(i);
                            },
                            threads))
                    .toList();
            return calls.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdown();
        }
    }
}

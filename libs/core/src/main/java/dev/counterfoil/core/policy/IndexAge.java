package dev.counterfoil.core.policy;

import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.util.function.Function;

/** {@code counterfoil.index_age}: the index is no further behind the present than this. */
public record IndexAge(Long maxSeconds) implements Constraint {
    public IndexAge {
        if (Json.required(maxSeconds, "max_seconds") < 0) {
            throw new InvalidInput("an age cannot be negative").in("max_seconds");
        }
    }

    @Override
    public void judge(Situation situation, Function<Window, Usage> usage, Findings findings) {
        Long age = situation.index().ageSeconds();
        if (age == null) {
            findings.notMeasured("index_age", "this chain has not been indexed yet");
        } else if (age > maxSeconds) {
            findings.fails(
                    "stale_index", "the index is " + age + " s old, and the policy accepts " + maxSeconds + " s");
        }
    }
}

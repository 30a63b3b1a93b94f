package dev.counterfoil.core.policy;

import dev.counterfoil.core.value.Measurement;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One question that a policy asks of a payment. What its answer weighs is the {@link Rule}'s business. */
public interface Constraint {
    /** Reports everything that does not hold, and everything that it needed and could not measure. */
    void judge(Situation situation, Function<Window, Usage> usage, Findings findings);

    /** The windows whose usage it will ask for. A payment that is not blocked is held if there is any. */
    default List<Window> windows() {
        return List.of();
    }

    /** Where a constraint reports. */
    interface Findings {
        void fails(String code, String detail);

        /** The reason's code becomes {@code WHAT_not_measured}. */
        void notMeasured(String what, String why);

        /** The fact's value; or nothing, having reported that it was not measured. */
        default <T> Optional<T> read(String fact, Measurement<T> measurement) {
            if (measurement instanceof Measurement.NotMeasured<T> missing) {
                notMeasured(fact, missing.why());
            }
            return measurement.known();
        }
    }
}

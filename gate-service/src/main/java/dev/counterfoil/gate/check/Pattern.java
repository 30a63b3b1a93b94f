package dev.counterfoil.gate.check;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.watch.Feature;
import dev.counterfoil.core.watch.Score;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Score} as a check's answer gives it.
 *
 * @param historyComplete false if it was taken against only a part of the agent's past
 */
public record Pattern(
        @Nullable BigDecimal score,
        Score.Level level,
        List<Score.Reason> reasons,
        List<Feature> notMeasured,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String unscored,
        boolean historyComplete,
        String definition) {

    /**
     * The same as a check's record keeps it, which for an ordinary payment is an empty object.
     *
     * @param blind the features that were not measured, a bit each in the order of the definition
     */
    @RegisterForReflection
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Kept(
            @Nullable List<Score.Reason> reasons,
            @Nullable Integer blind,
            @Nullable String unscored) {
        private static final List<Feature> FEATURES = List.of(Feature.values());

        static Kept of(Measurement<Score> pattern) {
            if (pattern instanceof Measurement.NotMeasured<Score> missing) {
                return new Kept(null, null, missing.why());
            }
            Score score = pattern.known().orElseThrow();
            int blind = 0;
            for (Feature feature : score.notMeasured()) {
                blind |= bit(feature);
            }
            return new Kept(
                    score.reasons().isEmpty() ? null : score.reasons(), blind == 0 ? null : blind, score.unscored());
        }

        Pattern expand(boolean historyComplete) {
            List<Feature> features = new ArrayList<>();
            for (Feature feature : FEATURES) {
                if (blind != null && (blind & bit(feature)) != 0) {
                    features.add(feature);
                }
            }
            Score score = unscored != null
                    ? Score.unscored(unscored)
                    : Score.of(Objects.requireNonNullElse(reasons, List.of()), features);
            return new Pattern(
                    score.score(),
                    score.level(),
                    score.reasons(),
                    score.notMeasured(),
                    unscored,
                    historyComplete,
                    Score.DEFINITION);
        }

        private static int bit(Feature feature) {
            return 1 << FEATURES.indexOf(feature);
        }
    }
}

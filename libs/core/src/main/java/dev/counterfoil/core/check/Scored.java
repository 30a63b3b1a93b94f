package dev.counterfoil.core.check;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.watch.Feature;
import dev.counterfoil.core.watch.Score;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Score} as a check's record keeps it, which for an ordinary payment is an empty object.
 *
 * @param blind the features that were not measured, a bit each in the order of the definition
 * @param notMeasured why the agent's past could not be read at all
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Scored(
        @Nullable List<Score.Reason> reasons,
        @Nullable Integer blind,
        @Nullable String unscored,
        @Nullable String notMeasured) {
    public static Scored of(Measurement<Score> pattern) {
        if (pattern instanceof Measurement.NotMeasured<Score> missing) {
            return new Scored(null, null, null, missing.why());
        }
        Score score = pattern.known().orElseThrow();
        int blind = 0;
        for (Feature feature : score.notMeasured()) {
            blind |= bit(feature);
        }
        return new Scored(
                score.reasons().isEmpty() ? null : score.reasons(), blind == 0 ? null : blind, score.unscored(), null);
    }

    public Score score() {
        if (unscored != null || notMeasured != null) {
            return Score.unscored(Objects.requireNonNull(unscored != null ? unscored : notMeasured));
        }
        List<Feature> features = new ArrayList<>();
        for (Feature feature : FEATURES) {
            if (blind != null && (blind & bit(feature)) != 0) {
                features.add(feature);
            }
        }
        return Score.of(Objects.requireNonNullElse(reasons, List.of()), features);
    }

    private static final List<Feature> FEATURES = List.of(Feature.values());

    private static int bit(Feature feature) {
        return 1 << FEATURES.indexOf(feature);
    }
}

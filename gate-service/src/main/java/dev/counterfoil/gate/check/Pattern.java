package dev.counterfoil.gate.check;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.watch.Feature;
import dev.counterfoil.core.watch.Score;
import java.math.BigDecimal;
import java.util.List;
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

    static Pattern of(Score score, boolean historyComplete) {
        return new Pattern(
                score.score(),
                score.level(),
                score.reasons(),
                score.notMeasured(),
                score.unscored(),
                historyComplete,
                Score.DEFINITION);
    }
}

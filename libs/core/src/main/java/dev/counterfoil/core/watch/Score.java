package dev.counterfoil.core.watch;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.value.Measurement;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a payment is from the agent's own earlier ones. It is a pattern for a person to read, never a verdict.
 *
 * @param score the sum of the reasons' points; null if unscored
 * @param reasons weightiest first
 * @param notMeasured the features that could have added to the score, and could not be measured
 * @param unscored why there is no score
 */
public record Score(
        @Nullable BigDecimal score,
        Level level,
        List<Reason> reasons,
        List<Feature> notMeasured,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String unscored) {
    public static final String DEFINITION = "counterfoil.behaviour.out_of_character.v1";

    static final BigDecimal NOTABLE_LINE = new BigDecimal("0.90");
    static final BigDecimal MAJOR_LINE = new BigDecimal("1.40");

    private static final BigDecimal NOTHING = new BigDecimal("0.00");

    /** The highest line that a score reaches. */
    public enum Level {
        UNSCORED,
        NONE,
        NOTABLE,
        MAJOR;

        public boolean reaches(Level line) {
            return compareTo(line) >= 0;
        }
    }

    /**
     * One thing that stood out.
     *
     * @param detail a sentence with its numbers
     */
    public record Reason(Signal code, BigDecimal points, String detail) {}

    public static Score of(List<Reason> reasons, List<Feature> notMeasured) {
        BigDecimal sum = NOTHING;
        for (Reason reason : reasons) {
            sum = sum.add(reason.points());
        }
        Level level = sum.compareTo(MAJOR_LINE) >= 0
                ? Level.MAJOR
                : sum.compareTo(NOTABLE_LINE) >= 0 ? Level.NOTABLE : Level.NONE;
        return new Score(sum, level, List.copyOf(reasons), List.copyOf(notMeasured), null);
    }

    public Measurement<Score> measured(Instant at, long block) {
        return new Measurement.Measured<>(this, "indexed transfers and approvals", at, block, DEFINITION);
    }

    public static Score unscored(String why) {
        return new Score(null, Level.UNSCORED, List.of(), List.of(), why);
    }
}

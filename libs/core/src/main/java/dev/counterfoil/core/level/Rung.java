package dev.counterfoil.core.level;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The evidence for one level.
 *
 * @param detail what was seen, or why nothing was; always in our words
 * @param measuredAt null if it was not measured
 * @param block null as well for what a web server showed
 */
public record Rung(
        int level,
        Result result,
        String detail,
        @Nullable Instant measuredAt,
        @Nullable Long block) {
    public enum Result {
        HELD,
        NOT_HELD,
        NOT_MEASURED
    }

    static Rung measured(int level, boolean held, String detail, Instant at, @Nullable Long block) {
        return new Rung(level, held ? Result.HELD : Result.NOT_HELD, detail, at, block);
    }

    static Rung notMeasured(int level, String why) {
        return new Rung(level, Result.NOT_MEASURED, why, null, null);
    }

    public boolean isHeld() {
        return result == Result.HELD;
    }

    /** The next level, which rests on this one and so can fare no better. */
    Rung blocksNext() {
        String why =
                "it needs L%d, which is %s".formatted(level, result == Result.NOT_HELD ? "not held" : "not measured");
        return new Rung(level + 1, result, why, measuredAt, block);
    }
}

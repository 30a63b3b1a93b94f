package dev.counterfoil.core.inputs;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the input gate found. Numbers are exact decimal strings.
 *
 * @param freshUntil the last moment at which every signal still has a quorum of accepted observations that are fresh;
 *     null for a block, which gives nothing to act on
 * @param rules null if none were used
 * @param signals those supplied, in their order, and then the required ones that are absent
 */
public record Result(
        Decision decision,
        String reason,
        @Nullable Instant freshUntil,
        Instant evaluatedAt,
        String definition,
        @Nullable RulesUsed rules,
        List<SignalResult> signals) {
    public enum Decision {
        ALLOW,
        BLOCK
    }

    /** Rules from a file may have neither. */
    public record RulesUsed(@Nullable String name, @Nullable Integer version) {}

    /**
     * One signal, with the limits that were applied. The centre and the band are null if no source has a vote, and the
     * limits if the signal is absent and no rule gives them.
     *
     * @param reason why it does not pass; null if it does
     */
    public record SignalResult(
            String signal,
            boolean passes,
            @Nullable String reason,
            boolean required,
            @Nullable String center,
            @Nullable String low,
            @Nullable String high,
            int accepted,
            @Nullable Integer quorum,
            @Nullable String maxAgeSeconds,
            @Nullable String tolerancePct,
            List<Fate> observations) {}

    /** An observation and what became of it. */
    public record Fate(String source, String value, String ageSeconds, Status status) {}
}

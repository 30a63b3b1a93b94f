package dev.counterfoil.core.check;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.history.Familiarity;
import dev.counterfoil.core.policy.Situation;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the index showed of the agent, as a check's record keeps it. Every check stores one, so a flag is there only
 * when it is true, and what is the same in every record of a version is left out.
 *
 * @param at when familiarity was measured; null, with the reason in {@code notMeasured}, if it was not
 * @param atBlock the block at which it was, if that is not {@code block}
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Seen(
        @Nullable Long block,
        @Nullable Long age,
        @Nullable Instant since,
        @Nullable Boolean incomplete,
        @Nullable Long waitSeconds,
        @Nullable Instant at,
        @Nullable Long atBlock,
        @Nullable Usd paidUsd,
        @Nullable Boolean neverPaid,
        @Nullable Boolean newSize,
        @Nullable Address lookAlikeOf,
        @Nullable String notMeasured) {
    public static Seen of(Situation.Index index, Measurement<Familiarity> familiarity) {
        Measurement.Measured<Familiarity> read =
                familiarity instanceof Measurement.Measured<Familiarity> it ? it : null;
        Familiarity value = read == null ? null : read.value();
        return new Seen(
                index.block(),
                index.ageSeconds(),
                index.history().since(),
                flag(!index.history().complete()),
                index.history().waitSeconds(),
                read == null ? null : read.measuredAt(),
                read == null || Objects.equals(index.block(), read.block()) ? null : read.block(),
                value == null ? null : value.paidUsd(),
                flag(value != null && value.neverPaid()),
                flag(value != null && Boolean.TRUE.equals(value.newSize())),
                value == null ? null : value.lookAlikeOf(),
                familiarity instanceof Measurement.NotMeasured<Familiarity> missing ? missing.why() : null);
    }

    public static @Nullable Boolean flag(boolean set) {
        return set ? Boolean.TRUE : null;
    }

    public Situation.Index index() {
        return new Situation.Index(block, age, new Coverage(incomplete == null, since, waitSeconds));
    }

    public Measurement<Familiarity> familiarity() {
        return at == null || paidUsd == null
                ? new Measurement.NotMeasured<>(Objects.requireNonNull(notMeasured))
                : new Familiarity(neverPaid != null, newSize != null, lookAlikeOf, paidUsd)
                        .measured(at, Objects.requireNonNull(atBlock == null ? block : atBlock));
    }
}

package dev.counterfoil.gate.check;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.history.Familiarity;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Reason;
import dev.counterfoil.core.policy.Situation;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.recorder.Entry;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The content of a check's record. With its two parts, the payee's facts and then the policy, it gives the whole answer.
 *
 * @param agent an enrolled name or a token id
 * @param heldUntil when its hold expires, if it made one
 * @param replaces the hold that its own took the place of
 */
@RegisterForReflection
@JsonInclude(JsonInclude.Include.NON_NULL)
record Check(
        String agent,
        long chain,
        Address payee,
        Usd amountUsd,
        @Nullable Boolean dryRun,
        @Nullable Bytes32 nonce,
        @Nullable String connection,
        Level decision,
        Level wouldBe,
        List<Reason> reasons,
        Seen familiarity,
        Situation.Index index,
        @Nullable Instant heldUntil,
        @Nullable UUID replaces) {
    static final Entry.Kind KIND = new Entry.Kind("gate.check", 1);

    /** The familiarity measurement, less the method and definition, which are the same in every record of a version. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Seen(
            @Nullable Familiarity value,
            @Nullable Instant at,
            @Nullable Long block,
            @Nullable String notMeasured) {
        static Seen of(Measurement<Familiarity> measurement) {
            return measurement instanceof Measurement.Measured<Familiarity> read
                    ? new Seen(read.value(), read.measuredAt(), read.block(), null)
                    : new Seen(null, null, null, ((Measurement.NotMeasured<Familiarity>) measurement).why());
        }

        Measurement<Familiarity> measurement() {
            return value == null || at == null || block == null
                    ? new Measurement.NotMeasured<>(Objects.requireNonNull(notMeasured))
                    : value.measured(at, block);
        }
    }
}

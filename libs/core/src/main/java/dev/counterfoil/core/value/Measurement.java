package dev.counterfoil.core.value;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value with how, when and at which block it was read; or the reason that it could not be. */
public sealed interface Measurement<T> {
    /** The value, unless it was not measured. */
    Optional<T> known();

    /** Something that was read. */
    record Measured<T>(T value, String method, Instant measuredAt, long block, String definition)
            implements Measurement<T> {
        @Override
        public Optional<T> known() {
            return Optional.of(value);
        }
    }

    /** Something that could not be read. The reason is in our words, never a node's. */
    @JsonIgnoreProperties(value = "value", allowGetters = true)
    record NotMeasured<T>(@JsonProperty("not_measured") String why) implements Measurement<T> {
        @JsonProperty
        public @Nullable T value() {
            return null;
        }

        @Override
        public Optional<T> known() {
            return Optional.empty();
        }
    }
}

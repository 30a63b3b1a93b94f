package dev.counterfoil.status.snapshot;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What was last read, and when. Both are null until a reading has succeeded.
 *
 * @param fault why a later reading failed, if one did
 */
public record Reading<T>(
        @Nullable T value, @Nullable Instant at, @Nullable Fault fault) {
    /** Why there is no value. */
    public String whyNone() {
        return fault == null ? "its first reading has not finished" : fault.words();
    }

    Reading<T> failed(Fault why) {
        return new Reading<>(value, at, why);
    }
}

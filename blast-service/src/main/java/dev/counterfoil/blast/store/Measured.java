package dev.counterfoil.blast.store;

import dev.counterfoil.core.blast.Radius;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A measurement that is not yet recorded.
 *
 * @param lags whether its block is older than an approval or a measurement that is already known
 * @param thin whether its search is partial and should be added to soon, by the index or by another scan
 */
public record Measured(
        Known before,
        Radius radius,
        Memory memory,
        @Nullable Instant searchedSince,
        long indexedApprovals,
        boolean lags,
        boolean thin) {
    boolean turned() {
        return before.recordId() != null && !Objects.equals(before.unlimitedToKeys(), radius.unlimitedToKeys());
    }
}

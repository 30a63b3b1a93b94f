package dev.counterfoil.blast.store;

import dev.counterfoil.core.value.Address;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A row of {@code blast.wallet}, whose migration explains the columns. */
public record Known(
        Holder holder,
        long changes,
        long leastBlock,
        @Nullable UUID recordId,
        @Nullable Integer unlimitedToKeys,
        Memory memory) {

    static Known nothingOf(Holder holder) {
        return new Known(holder, 0, 0, null, null, Memory.NONE);
    }

    public Address wallet() {
        return holder.wallet();
    }
}

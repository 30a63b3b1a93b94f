package dev.counterfoil.core.check;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.counterfoil.core.policy.Usage;
import dev.counterfoil.core.value.Usd;
import org.jspecify.annotations.Nullable;

/** A {@link Usage} as a check's record keeps it: what stood in the window, or why that was unknown. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Used(
        @Nullable Usd spent,
        @Nullable Usd held,
        @Nullable Long payments,
        @Nullable String unknown) {
    public static Used of(Usage usage) {
        return usage instanceof Usage.Known known
                ? new Used(known.spent(), known.held(), known.payments(), null)
                : new Used(null, null, null, ((Usage.Unknown) usage).why());
    }

    Usage usage() {
        return spent != null && held != null && payments != null
                ? new Usage.Known(spent, held, payments)
                : new Usage.Unknown(String.valueOf(unknown));
    }
}

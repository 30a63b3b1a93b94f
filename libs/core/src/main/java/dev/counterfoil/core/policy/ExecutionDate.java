package dev.counterfoil.core.policy;

import dev.counterfoil.core.value.InvalidInput;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code payment.execution_date}: when payments may be made, both ends included. */
public record ExecutionDate(
        @Nullable Instant notBefore, @Nullable Instant notAfter) implements Constraint {
    public ExecutionDate {
        if (notBefore == null && notAfter == null) {
            throw new InvalidInput("give not_before, not_after or both");
        } else if (notBefore != null && notAfter != null && notBefore.isAfter(notAfter)) {
            throw new InvalidInput("not_before is later than not_after");
        }
    }

    @Override
    public void judge(Situation situation, Function<Window, Usage> usage, Findings findings) {
        if (notBefore != null && situation.now().isBefore(notBefore)) {
            findings.fails("outside_execution_date", "the policy allows no payment before " + notBefore);
        } else if (notAfter != null && situation.now().isAfter(notAfter)) {
            findings.fails("outside_execution_date", "the policy allows no payment after " + notAfter);
        }
    }
}

package dev.counterfoil.core.claims;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The transfer that makes a claim true, and how it stands to the rating. What was not measured is null.
 *
 * @param raterPaid the transfer came from the client that gave the feedback
 * @param payeeWasAgent it went to the agent's owner or wallet of that moment
 * @param payerWasAgent it came from one of those
 * @param realValue false for a test network's payment behind a main network's rating
 */
public record Payment(
        long block,
        Instant time,
        Movement transfer,
        Instant ratedAt,
        @Nullable Boolean raterPaid,
        @Nullable Boolean payeeWasAgent,
        @Nullable Boolean payerWasAgent,
        @Nullable Boolean beforeRating,
        boolean realValue) {

    /** Whether it grounds the rating, provided that it has not already grounded an earlier one. */
    public @Nullable Boolean canGround() {
        Boolean outsider = payerWasAgent == null ? null : Boolean.valueOf(!payerWasAgent);
        List<@Nullable Boolean> tests = Arrays.asList(raterPaid, payeeWasAgent, outsider, beforeRating, realValue);
        if (tests.contains(false)) {
            return false;
        }
        return tests.contains(null) ? null : Boolean.TRUE;
    }
}

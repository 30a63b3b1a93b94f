package dev.counterfoil.indexer.claims;

import dev.counterfoil.core.claims.Verdict;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What became of a claim that was taken up. */
sealed interface Result {
    /**
     * It got a verdict.
     *
     * @param at when the check began
     * @param finalIn how long a reorg could still change the verdict; null once none can
     */
    record Checked(
            Claim claim,
            Instant at,
            Verdict verdict,
            @Nullable Duration finalIn) implements Result {}

    /** It needs a host or a node that this lane does not wait for. It stays due, in that one's lane. */
    record Moved(Claim.Ticket ticket, String lane) implements Result {}

    /** It cannot be checked now, and there is nothing to say of it. */
    record PutOff(Claim.Ticket ticket) implements Result {}
}

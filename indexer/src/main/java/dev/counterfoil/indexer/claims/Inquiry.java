package dev.counterfoil.indexer.claims;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.chain.rpc.Priority;
import dev.counterfoil.core.claims.OpenClaim;
import dev.counterfoil.core.claims.Verdict;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A cited payment that is being looked for.
 *
 * @param home the chain of the feedback
 * @param paying the chain that the document names
 */
record Inquiry(Claim claim, Instant at, OpenClaim open, Chain home, Chain paying) {
    static final Priority PRIORITY = Priority.BACKGROUND;

    /** A call has a deadline of its own. */
    static <T> T answer(Uni<T> call) {
        return call.await().indefinitely();
    }

    boolean crossesChains() {
        return home.profile().id() != paying.profile().id();
    }

    Instant ratedAt() {
        return answer(home.rpc().header(claim.origin().block(), PRIORITY)).time();
    }

    Result.Checked ends(Verdict verdict, @Nullable Duration finalIn) {
        return new Result.Checked(claim, at, verdict, finalIn);
    }
}

package dev.counterfoil.indexer.claims;

import dev.counterfoil.core.claims.Outcome;
import dev.counterfoil.core.claims.Verdict;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** When a claim is checked again. */
final class Schedule {
    static final String IN_WORDS = "new claims at once; unknowns after a minute, then ever more slowly; all weekly";

    private static final Duration ROUND = Duration.ofDays(7);
    private static final Duration FIRST_RETRY = Duration.ofMinutes(1);
    private static final Duration SOONEST = Duration.ofSeconds(5);
    private static final int MOST_DOUBLINGS = 20;

    private Schedule() {}

    /** Whether a check soon could say more. Bytes that are committed to will not read differently. */
    static boolean isMiss(Result.Checked check) {
        Verdict verdict = check.verdict();
        boolean unread = verdict.outcome() == Outcome.UNKNOWN && verdict.commitment() == null;
        return check.finalIn() != null || verdict.isUnfinished() || unread;
    }

    static Duration after(Result.Checked check) {
        int misses = check.claim().ticket().misses();
        if (check.finalIn() != null) {
            return doubled(Collections.max(List.of(check.finalIn(), SOONEST)), misses);
        }
        return isMiss(check) ? retry(misses) : ROUND;
    }

    static Duration retry(int misses) {
        return doubled(FIRST_RETRY, 2 * misses);
    }

    private static Duration doubled(Duration first, int times) {
        return Collections.min(List.of(first.multipliedBy(1L << Math.min(times, MOST_DOUBLINGS)), ROUND));
    }
}

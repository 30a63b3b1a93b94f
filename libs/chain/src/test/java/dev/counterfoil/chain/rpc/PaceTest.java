package dev.counterfoil.chain.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Two processes before one node, on a simulated clock. */
class PaceTest {
    private static final long TICK = 5;

    private final Deque<Long> window = new ArrayDeque<>();
    private int limit = 5;

    @Test
    void aNodeIsSpentOnlyAfterSecondsOfRefusalsWithNoAcceptance() {
        var pace = new Pace();
        pace.refused(Priority.CHECK, 0);
        pace.accepted(1000);
        pace.refused(Priority.CHECK, 2000);
        pace.refused(Priority.CHECK, 4000);
        assertThat(pace.spent(4000)).isFalse();

        pace.refused(Priority.CHECK, 5000);
        assertThat(pace.spent(5000)).isTrue();
    }

    @Test
    void besideABackfillInAnotherProcessTheTwoCallsOfACheckAlwaysPassInTime() {
        var random = new Random(5);
        var indexer = new Pace();
        var gate = new Pace();
        long askedAt = 0;
        int callsLeft = 2;
        long longest = 0;
        int backfilled = 0;
        for (long now = 0; now < 3_600_000; now += TICK) {
            backfilled += send(indexer, Priority.BACKFILL, now) ? 1 : 0;
            if (now >= askedAt && send(gate, Priority.CHECK, now) && --callsLeft == 0) {
                longest = Math.max(longest, now - askedAt);
                askedAt = now + 1000 + random.nextInt(8000);
                callsLeft = 2;
            }
        }

        assertThat(longest).isLessThan(1500);
        assertThat(backfilled / 3600.0).isGreaterThan(2.0);
    }

    @Test
    void thePaceRecoversOnceTheLimitIsLifted() {
        var pace = new Pace();
        assertThat(accepted(pace, 0, 60_000)).isBetween(3 * 60, 4 * 60);

        limit = Integer.MAX_VALUE;
        accepted(pace, 60_000, 180_000);

        assertThat(accepted(pace, 180_000, 181_000)).isEqualTo(1000 / TICK);
    }

    private int accepted(Pace pace, long from, long to) {
        int accepted = 0;
        for (long now = from; now < to; now += TICK) {
            accepted += send(pace, Priority.BACKFILL, now) ? 1 : 0;
        }
        return accepted;
    }

    private boolean send(Pace pace, Priority priority, long now) {
        if (pace.earliest(priority) > now) {
            return false;
        }
        pace.sent(priority, now);
        window.removeIf(admitted -> now - admitted >= 1000);
        if (window.size() >= limit) {
            pace.refused(priority, now);
            return false;
        }
        window.add(now);
        pace.accepted(now);
        return true;
    }
}

package dev.counterfoil.core.watch;

import static dev.counterfoil.core.watch.Scoring.usd;
import static dev.counterfoil.core.watch.Scoring.usual;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The features that add a payment to those around it. They count in full on a payment that takes any of them past a step
 * (1, 2, 4, 8... times the usual), so that one busy afternoon gives a few lines and not one for every payment in it.
 */
final class Totals {
    private static final String AS_NEWCOMER =
            " to this payee within its first " + Seconds.inWords(Limits.NEWCOMER_SECONDS);

    private final Habits habits;
    private final Acquaintance payee;
    private final long amount;
    private final long time;
    private final List<Raised> raised = new ArrayList<>();
    private boolean stepped;

    private record Raised(Signal signal, int points, Supplier<String> detail) {}

    Totals(Habits habits, Acquaintance payee, long amount, long time) {
        this.habits = habits;
        this.payee = payee;
        this.amount = amount;
        this.time = time;
    }

    void score(List<Score.Reason> reasons, List<Feature> notMeasured) {
        if (habits.rhythm.age(time) < Limits.TOTALS_AGE_SECONDS) {
            notMeasured.add(Feature.BURST);
            notMeasured.add(Feature.DAY_TOTAL);
        } else {
            burst();
            dayTotal();
        }
        boolean newcomer = payee.newcomer(time);
        if (newcomer && !newcomer()) {
            notMeasured.add(Feature.NEWCOMER);
        }
        int step = stepped ? 100 : Limits.BETWEEN_STEPS_PERCENT;
        int standing = newcomer ? 100 : Limits.ESTABLISHED_PERCENT;
        for (Raised each : raised) {
            int points = each.points() * step * standing / 10_000;
            if (points > 0) {
                reasons.add(new Score.Reason(
                        each.signal(),
                        BigDecimal.valueOf(points, 2),
                        each.detail().get()));
            }
        }
    }

    private void burst() {
        long before = habits.hourCount.sum(time);
        long peak = habits.hourCount.peakBefore(time);
        weigh(
                Signal.BURST,
                before,
                1,
                usualCount(peak),
                () -> "it makes " + (before + 1) + " payments within an hour, and the agent's busiest earlier hour had "
                        + peak);
    }

    private void dayTotal() {
        long before = habits.dayTotal.sum(time);
        long peak = habits.dayTotal.peakBefore(time);
        weigh(
                Signal.DAY_TOTAL,
                before,
                amount,
                usual(peak),
                () -> "it makes " + usd(Rolling.plus(before, amount))
                        + " within a day, and the agent's costliest earlier day came to " + usd(peak));
    }

    /** False if there is no earlier newcomer to go by. */
    private boolean newcomer() {
        long most = payee.neverPaid() ? habits.benchmark(habits.newcomerTotal, time) : payee.benchmark;
        long oftenest = payee.neverPaid() ? habits.benchmark(habits.newcomerCount, time) : payee.benchmarkCount;
        if (most == 0) {
            return false;
        }
        long paid = payee.paidAsNewcomer;
        weigh(
                Signal.NEWCOMER_TOTAL,
                paid,
                amount,
                usual(most),
                () -> "it makes " + usd(Rolling.plus(paid, amount)) + AS_NEWCOMER
                        + ", and the most for an earlier payee was " + usd(most));
        weigh(
                Signal.NEWCOMER_COUNT,
                payee.payments,
                1,
                usualCount(oftenest),
                () -> "it makes " + (payee.payments + 1) + " payments" + AS_NEWCOMER
                        + ", and the most for an earlier payee was " + oftenest);
        return true;
    }

    private void weigh(Signal signal, long before, long added, long usual, Supplier<String> detail) {
        long after = Rolling.plus(before, added);
        stepped |= Long.highestOneBit(before / usual) != Long.highestOneBit(after / usual);
        int points = signal.points(after, usual);
        if (points > 0) {
            raised.add(new Raised(signal, points, detail));
        }
    }

    private static long usualCount(long count) {
        return Math.max(count, Limits.SMALLEST_USUAL_COUNT);
    }
}

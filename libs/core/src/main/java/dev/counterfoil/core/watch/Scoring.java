package dev.counterfoil.core.watch;

import dev.counterfoil.core.value.Usd;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** One payment held against an agent's {@link Habits}, a method for each {@link Feature} but the {@link Totals}. */
final class Scoring {
    private final Habits habits;
    private final Payment payment;
    private final long amount;
    private final long time;
    private final Acquaintance payee;
    private final List<Score.Reason> reasons = new ArrayList<>();
    private final List<Feature> notMeasured = new ArrayList<>();

    Scoring(Habits habits, Payment payment, Usd amount, long time) {
        this.habits = habits;
        this.payment = payment;
        this.amount = amount.micros();
        this.time = time;
        this.payee = habits.acquaintances.look(payment.payee());
    }

    Score score() {
        amount();
        newPayeeSize();
        plainKey();
        probe();
        lookAlike();
        approval();
        rhythm();
        balanceShare();
        dormancy();
        new Totals(habits, payee, amount, time).score(reasons, notMeasured);
        reasons.sort(Comparator.comparing(Score.Reason::points).reversed());
        return Score.of(reasons, notMeasured);
    }

    private void amount() {
        long ceiling = habits.amounts.ceiling();
        int points = Signal.LARGE_AMOUNT.points(amount, usual(ceiling));
        if (points > 0) {
            add(
                    Signal.LARGE_AMOUNT,
                    points,
                    usd(amount) + " is " + times(amount, ceiling) + " the " + usd(ceiling)
                            + " that " + Amounts.PERCENTILE + "% of the agent's " + habits.amounts.count()
                            + " earlier payments stayed within");
        }
    }

    private void newPayeeSize() {
        int points = payee.neverPaid() ? Signal.NEW_PAYEE_NEW_SIZE.points(amount, usual(habits.largest.value())) : 0;
        if (points > 0) {
            add(Signal.NEW_PAYEE_NEW_SIZE, points, "the payee was never paid, and " + againstLargest());
        }
    }

    private void plainKey() {
        Boolean plainKey = payment.plainKey();
        if (payee.neverPaid() && plainKey == null) {
            notMeasured.add(Feature.PLAIN_KEY);
        } else if (payee.neverPaid() && Boolean.TRUE.equals(plainKey)) {
            add(
                    Signal.NEW_PLAIN_KEY,
                    "the payee is a plain key that got none of the agent's " + habits.amounts.count()
                            + " earlier payments");
        }
    }

    private void probe() {
        boolean probed = payee.paidAsNewcomer > 0
                && payee.payments <= Limits.PROBE_PAYMENTS
                && time - payee.firstPaid <= Limits.PROBE_SECONDS
                && amount / Limits.PROBE_MULTIPLE >= payee.paidAsNewcomer;
        int points = probed ? Signal.PROBE_THEN_LARGE.points(amount, usual(habits.largest.value())) : 0;
        if (points > 0) {
            add(
                    Signal.PROBE_THEN_LARGE,
                    points,
                    "the payee has had only " + usd(payee.paidAsNewcomer) + ", starting "
                            + Seconds.inWords(time - payee.firstPaid) + " before, and " + againstLargest());
        }
    }

    private void lookAlike() {
        if (payee.imitates != null && !payment.vouched()) {
            int weight = Signal.LOOK_ALIKE.weight;
            add(
                    Signal.LOOK_ALIKE,
                    payee.planted ? weight : weight * Limits.UNPLANTED_PERCENT / 100,
                    "the payee looks like " + payee.imitates + ", which the agent knew first"
                            + (payee.planted ? ", and was planted in its history before it was paid" : ""));
        }
    }

    private void approval() {
        long since = Math.max(0, time - habits.lastApproval);
        if (!habits.seesApprovals) {
            notMeasured.add(Feature.APPROVAL);
        } else if (habits.lastApproval > 0 && since <= Limits.APPROVAL_SECONDS) {
            add(Signal.RECENT_APPROVAL, "one of the agent's approvals changed " + Seconds.inWords(since) + " before");
        }
    }

    private void rhythm() {
        long active = habits.rhythm.activeHours();
        long around = habits.rhythm.activeHoursAround(time);
        if (active < Limits.RHYTHM_ACTIVE_HOURS) {
            notMeasured.add(Feature.RHYTHM);
        } else if (around * 100 <= active * Limits.RHYTHM_RARE_PERCENT) {
            add(
                    Signal.OFF_RHYTHM,
                    "of the " + active + " hours in which the agent has paid, " + around
                            + " were in or next to the hour from " + Rhythm.hourOfDay(time) + ":00 UTC");
        }
    }

    /** Only for an unusual amount, because a wallet that is topped up for each payment is emptied by every one. */
    private void balanceShare() {
        if (amount <= usual(habits.amounts.ceiling())) {
            return;
        }
        Usd balance = payment.balance();
        if (balance == null) {
            notMeasured.add(Feature.BALANCE_SHARE);
            return;
        }
        BigDecimal line = balance.dollars().multiply(BigDecimal.valueOf(Limits.BALANCE_PERCENT, 2));
        if (new Usd(amount).dollars().compareTo(line) >= 0) {
            add(
                    Signal.BALANCE_SHARE,
                    usd(amount) + " is " + Limits.BALANCE_PERCENT + "% or more of the $" + balance
                            + " that the wallet held");
        }
    }

    private void dormancy() {
        long silence = time - habits.rhythm.last();
        long longest = habits.rhythm.longestGap();
        if (silence >= Limits.DORMANT_SECONDS && silence >= longest * Limits.DORMANT_MULTIPLE) {
            add(
                    Signal.WOKE_FROM_DORMANCY,
                    "the agent had not paid for " + Seconds.inWords(silence) + ", and its longest earlier silence was "
                            + Seconds.inWords(longest));
        }
    }

    private String againstLargest() {
        long largest = habits.largest.value();
        return usd(amount) + " is " + times(amount, largest) + " the agent's largest earlier payment, " + usd(largest);
    }

    private void add(Signal signal, String detail) {
        add(signal, signal.weight, detail);
    }

    private void add(Signal signal, int points, String detail) {
        reasons.add(new Score.Reason(signal, BigDecimal.valueOf(points, 2), detail));
    }

    static long usual(long micros) {
        return Math.max(micros, Limits.SMALLEST_USUAL_MICROS);
    }

    static String usd(long micros) {
        return "$" + new Usd(micros);
    }

    private static String times(long value, long usual) {
        return BigDecimal.valueOf(value).divide(BigDecimal.valueOf(Math.max(1, usual)), 1, RoundingMode.DOWN)
                + " times";
    }
}

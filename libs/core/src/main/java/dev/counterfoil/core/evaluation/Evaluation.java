package dev.counterfoil.core.evaluation;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Feature;
import dev.counterfoil.core.watch.Habits;
import dev.counterfoil.core.watch.Harm;
import dev.counterfoil.core.watch.Score;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;

/** Replays each wallet as it is, to count alerts, and with one theft at a time injected, to measure recall. */
public final class Evaluation {
    /** 365.25 days. */
    private static final long YEAR = 31_557_600;

    /** Thefts of each kind that are aimed for in all, and the most for one agent. */
    private static final int THEFTS = 1_000;

    private static final int MOST_THEFTS_EACH = 20;

    private static final List<String> NOTES = List.of(
            "The file's own payments are taken as honest, so every line on one of them counts as a false alarm.",
            "A file does not show balances, approvals or whether a payee is a plain key, so three of the twelve features"
                    + " were not measured. On a chain they can only add to a score.",
            "Nor does it show a payee's code, freeze or forwarding. The policy's reasons about those are set aside, and"
                    + " its index is taken as current and complete.");

    private final long seed;
    private final PolicyReplay recommended = new PolicyReplay();
    private final Map<Drain, Catches> catches = new EnumMap<>(Drain.class);
    private long seconds;
    private long scoredSeconds;
    private long payments;
    private long unscored;
    private long notable;
    private long major;
    private long notableIfPlainKeys;
    private long majorIfPlainKeys;
    private long drains;
    private long poisoningLosses;

    /** The times of an agent's first payment, the first that was scored, and the last. */
    private record Life(Address wallet, List<Event> events, long first, long scored, long last) {}

    private record Planned(long time, Drain kind) {}

    private Evaluation(long seed) {
        this.seed = seed;
        for (Drain kind : Drain.values()) {
            catches.put(kind, new Catches());
        }
    }

    public static Report of(Wallets wallets, long seed) {
        var evaluation = new Evaluation(seed);
        SortedMap<Address, List<Event>> payers = wallets.payers();
        List<Life> lives = new ArrayList<>();
        payers.forEach((wallet, events) -> evaluation.replay(wallet, events, lives));
        int each = Math.min(MOST_THEFTS_EACH, 1 + (THEFTS - 1) / Math.max(1, lives.size()));
        lives.forEach(life -> evaluation.rob(life, each));
        return evaluation.report(payers.size(), lives.size(), wallets);
    }

    private void replay(Address wallet, List<Event> events, List<Life> lives) {
        Habits habits = Habits.blindToApprovals(List.of(wallet));
        recommended.start(wallet);
        long first = Long.MAX_VALUE;
        long scored = Long.MAX_VALUE;
        long last = 0;
        for (Event event : events) {
            if (event.isPayment()) {
                first = Math.min(first, event.time());
                last = event.time();
                if (count(event, habits) != Score.Level.UNSCORED) {
                    scored = Math.min(scored, event.time());
                }
            }
            event.feed(habits);
            recommended.feed(event);
        }
        if (scored <= last) {
            seconds += last - first;
            scoredSeconds += last - scored;
            lives.add(new Life(wallet, events, first, scored, last));
        }
    }

    private Score.Level count(Event payment, Habits habits) {
        Score score = habits.score(payment.asPayment());
        payments++;
        unscored += score.level() == Score.Level.UNSCORED ? 1 : 0;
        notable += score.level().reaches(Score.Level.NOTABLE) ? 1 : 0;
        major += score.level().reaches(Score.Level.MAJOR) ? 1 : 0;
        Score worst = score.notMeasured().contains(Feature.PLAIN_KEY) ? habits.score(payment.toPlainKey()) : score;
        notableIfPlainKeys += worst.level().reaches(Score.Level.NOTABLE) ? 1 : 0;
        majorIfPlainKeys += worst.level().reaches(Score.Level.MAJOR) ? 1 : 0;
        for (Harm harm : habits.harms(payment.asPayment())) {
            drains += harm.kind() == Harm.Kind.DRAIN ? 1 : 0;
            poisoningLosses += harm.kind() == Harm.Kind.POISONING_LOSS ? 1 : 0;
        }
        Usd amount = payment.amount();
        if (amount != null) {
            recommended.judge(payment, amount, score);
        }
        return score.level();
    }

    /** Thefts start at any moment of the scored part of its life, and none sees another. */
    private void rob(Life life, int each) {
        var dice = new Dice(seed ^ ByteBuffer.wrap(life.wallet().bytes()).getLong(12));
        Deque<Planned> plan = plan(life, each, dice);
        Habits habits = Habits.blindToApprovals(List.of(life.wallet()));
        List<Event> events = life.events();
        double spent = 0;
        Event recent = events.get(0);
        for (int done = 1; done <= events.size(); done++) {
            Event event = events.get(done - 1);
            event.feed(habits);
            if (event.isPayment() && event.amount() != null) {
                spent += (double) event.micros();
                recent = event;
            }
            long until =
                    done == events.size() ? Long.MAX_VALUE : events.get(done).time();
            while (!plan.isEmpty() && plan.getFirst().time() < until) {
                Planned next = plan.removeFirst();
                var victim = new Drain.Victim(next.time(), spent, next.time() - life.first(), recent);
                Objects.requireNonNull(catches.get(next.kind()))
                        .attempt(
                                Habits.restore(habits.save()),
                                next.kind().inject(victim, dice),
                                events.subList(done, events.size()));
            }
        }
    }

    private static Deque<Planned> plan(Life life, int each, Dice dice) {
        List<Planned> plan = new ArrayList<>();
        for (Drain kind : Drain.values()) {
            for (int i = 0; i < each; i++) {
                plan.add(new Planned((long) dice.uniform((double) life.scored(), (double) life.last()), kind));
            }
        }
        plan.sort(Comparator.comparingLong(Planned::time));
        return new ArrayDeque<>(plan);
    }

    private Report report(int senders, int agents, Wallets wallets) {
        int syntheticRows = wallets.syntheticRows();
        var all = new Catches();
        List<Report.Recall> recalls = new ArrayList<>();
        catches.forEach((kind, its) -> {
            all.add(its);
            recalls.add(its.recall(kind.name().toLowerCase(Locale.ROOT)));
        });
        Report.Recall overall = all.recall("all");
        recalls.add(overall);
        List<String> notes = new ArrayList<>(NOTES);
        if (wallets.unpricedRows() > 0) {
            notes.add(
                    0,
                    "Rows with an empty amount_usd, taken as a token with no dollar value: " + wallets.unpricedRows()
                            + ".");
        }
        if (syntheticRows > 0) {
            notes.add(0, syntheticRows + " rows are synthetic. They say nothing certain about real agents.");
        }
        if (seconds < YEAR) {
            notes.add(0, "The file holds less than one agent-year that can be scored, which is too little for a rate.");
        }
        return new Report(
                years(seconds),
                Catches.ratio(notable * YEAR, seconds),
                Catches.ratio(major * YEAR, seconds),
                Catches.ratio(drains * YEAR, seconds),
                overall.notable(),
                recalls,
                Catches.ratio(unscored, payments),
                new Report.Rates(
                        Catches.ratio(notableIfPlainKeys * YEAR, seconds),
                        Catches.ratio(majorIfPlainKeys * YEAR, seconds)),
                years(scoredSeconds),
                senders,
                agents,
                new Report.Counts(payments, unscored, notable, major, drains, poisoningLosses),
                recommended.report(),
                syntheticRows,
                Score.DEFINITION,
                seed,
                notes);
    }

    private static BigDecimal years(long seconds) {
        return Objects.requireNonNull(Catches.ratio(seconds, YEAR));
    }
}

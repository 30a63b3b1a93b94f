package dev.counterfoil.watch.scoring;

import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Feature;
import dev.counterfoil.core.watch.Habits;
import dev.counterfoil.core.watch.Harm;
import dev.counterfoil.core.watch.Payment;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.index.Trail;
import dev.counterfoil.index.Transfer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs a stretch through the scorer, and finds what must be appended for the stored scores to agree with it. It does
 * no input or output, and a stretch that was stored before comes to nothing.
 */
final class Replay {
    final Stretch stretch;
    final List<Given> given = new ArrayList<>();
    final List<Withdrawn> withdrawn = new ArrayList<>();
    /** The payments for which a fact from outside the index could make a line, or is part of one. */
    final List<Transfer> doubtful = new ArrayList<>();

    private final Facts facts;
    private final Habits habits;
    private long events;

    /**
     * A new score.
     *
     * @param opens the harms that have no incident yet
     */
    record Given(Transfer transfer, Payment payment, Score score, List<Harm> opens, int turn, long earlier) {}

    /**
     * A score that no longer stands.
     *
     * @param harms those whose incidents go with it
     */
    record Withdrawn(Stored score, Cause cause, List<Harm.Kind> harms) {}

    enum Cause {
        REORG("A reorg took the payment off the chain."),
        EARLIER_HISTORY("Earlier history has been indexed since, by which the payment does not meet the rule.");

        final String note;

        Cause(String note) {
            this.note = note;
        }
    }

    Replay(Stretch stretch, Facts facts) {
        this.stretch = stretch;
        this.facts = facts;
        this.habits = stretch.habits() == null
                ? new Habits(stretch.subject().agent().wallets())
                : Habits.restore(stretch.habits().getBytes());
        this.events = stretch.mark().events();
        run();
    }

    Mark mark() {
        return stretch.mark().readTo(stretch.reached(), events, stretch.end(), stretch.trail());
    }

    byte[] habits() {
        return habits.save();
    }

    private void run() {
        Deque<Stored> scores = new ArrayDeque<>(stretch.stored());
        for (Trail.Event event : stretch.events()) {
            Transfer transfer = event.transfer();
            if (transfer == null) {
                habits.approved(event.time());
            } else {
                while (!scores.isEmpty() && scores.element().position() < event.position()) {
                    missing(scores.remove());
                }
                boolean scoredHere = !scores.isEmpty() && scores.element().position() == event.position();
                meet(transfer, scoredHere ? scores.remove() : null);
                transfer.feed(habits);
            }
            events++;
        }
        scores.forEach(this::missing);
    }

    /** The score of a wallet that has left the agent stands, as does one from before a rebuilt index's reach. */
    private void missing(Stored score) {
        if (!score.withdrawn() && stretch.trail().shows(score.wallet(), score.position())) {
            reorged(score);
        }
    }

    private void reorged(Stored score) {
        withdrawn.add(new Withdrawn(score, Cause.REORG, List.copyOf(score.harms())));
    }

    private void meet(Transfer transfer, @Nullable Stored before) {
        if (before != null && !before.withdrawn()) {
            if (before.isOf(transfer)) {
                review(transfer, before);
                return;
            }
            reorged(before);
        }
        if (transfer.counted()) {
            Payment payment = facts.about(transfer, stretch.subject());
            Score score = habits.score(payment);
            List<Harm> harms = habits.harms(payment);
            doubt(transfer, payment, score, harms);
            given.add(new Given(transfer, payment, score, harms, before == null ? 0 : before.turn() + 1, events));
        }
    }

    /**
     * Only a longer past of the same wallets can overturn a score. If other wallets could, an operator would clear an
     * incident by enrolling the thief.
     */
    private void review(Transfer transfer, Stored before) {
        if (!transfer.counted() || before.wallets() != stretch.mark().wallets() || events <= before.earlier()) {
            return;
        }
        Payment read = facts.about(transfer, stretch.subject());
        var payment = new Payment(
                read.time(),
                read.payee(),
                read.amount(),
                before.plainKey() == null ? read.plainKey() : before.plainKey(),
                before.balance() == null ? read.balance() : before.balance(),
                read.vouched());
        Score score = habits.score(payment);
        List<Harm> harms = habits.harms(payment);
        doubt(transfer, payment, score, harms);
        Set<Harm.Kind> kinds = harms.stream().map(Harm::kind).collect(Collectors.toSet());
        if (score.level() != before.level() || !kinds.equals(before.harms())) {
            List<Harm.Kind> gone = before.harms().stream()
                    .filter(kind -> !kinds.contains(kind))
                    .toList();
            List<Harm> opens = harms.stream()
                    .filter(harm -> !before.harms().contains(harm.kind()))
                    .toList();
            withdrawn.add(new Withdrawn(before, Cause.EARLIER_HISTORY, gone));
            given.add(new Given(transfer, payment, score, opens, before.turn() + 1, events));
        }
    }

    private void doubt(Transfer transfer, Payment payment, Score score, List<Harm> harms) {
        Score worst = score;
        if (score.notMeasured().contains(Feature.PLAIN_KEY)
                || score.notMeasured().contains(Feature.BALANCE_SHARE)) {
            worst = habits.score(new Payment(payment.time(), payment.payee(), payment.amount(), true, Usd.ZERO, false));
        }
        if (worst.level().reaches(Score.Level.NOTABLE) || !harms.isEmpty()) {
            doubtful.add(transfer);
        }
    }
}

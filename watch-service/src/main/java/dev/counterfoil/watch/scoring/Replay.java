package dev.counterfoil.watch.scoring;

import dev.counterfoil.core.pass.PassDefinition;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Feature;
import dev.counterfoil.core.watch.Habits;
import dev.counterfoil.core.watch.Harm;
import dev.counterfoil.core.watch.Payment;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.index.Trail;
import dev.counterfoil.index.Transfer;
import java.time.Instant;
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
    /** In place of a digest, so that no set of wallets can overturn a score which replaced that of another set. */
    private static final long MIXED_WALLETS = 0;

    /** A payment that cannot be scored is worse than one in character, since no Pass holds on it. */
    private static final List<Score.Level> BEST_FIRST =
            List.of(Score.Level.NONE, Score.Level.UNSCORED, Score.Level.NOTABLE, Score.Level.MAJOR);

    final Stretch stretch;
    final List<Given> given = new ArrayList<>();
    final List<Withdrawn> withdrawn = new ArrayList<>();
    final List<Opened> opened = new ArrayList<>();
    /** The payments for which a fact from outside the index could make a line, or is part of one. */
    final List<Transfer> doubtful = new ArrayList<>();

    private final Instant now;
    private final Facts facts;
    private final Set<Long> asked;
    private final Habits habits;
    private long events;

    /**
     * A new score.
     *
     * @param opens the harms that have no incident yet
     */
    record Given(
            Transfer transfer, Payment payment, Score score, List<Harm> opens, int turn, long wallets, long earlier) {}

    /** A new incident of a payment whose score stands. */
    record Opened(Transfer transfer, Harm harm) {}

    /**
     * A score that no longer stands.
     *
     * @param harms those whose incidents go with it
     */
    record Withdrawn(Stored score, Cause cause, List<Harm.Kind> harms) {}

    enum Cause {
        REORG("A reorg took the payment off the chain."),
        EARLIER_HISTORY("Earlier history has been indexed since, by which the payment does not meet the rule."),
        OTHER_WALLETS("The agent's wallets have changed, and against theirs the payment scores worse.");

        final String note;

        Cause(String note) {
            this.note = note;
        }
    }

    /** On what the index shows alone. */
    Replay(Stretch stretch, Instant now) {
        this(stretch, now, Facts.NONE, Set.of());
    }

    private Replay(Stretch stretch, Instant now, Facts facts, Set<Long> asked) {
        this.stretch = stretch;
        this.now = now;
        this.facts = facts;
        this.asked = asked;
        this.habits = stretch.habits() == null
                ? new Habits(stretch.subject().agent().wallets())
                : Habits.restore(stretch.habits().getBytes());
        this.events = stretch.mark().events();
        run();
    }

    /** The same stretch again, with the facts about its doubtful payments. */
    Replay knowing(Facts read) {
        return new Replay(
                stretch, now, read, doubtful.stream().map(Transfer::position).collect(Collectors.toSet()));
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
            Payment payment = payment(transfer);
            Score score = habits.score(payment);
            List<Harm> harms = habits.harms(payment);
            doubt(transfer, payment, score, harms);
            List<Harm> opens = opening(payment, harms, Set.of());
            int turn = before == null ? 0 : before.turn() + 1;
            given.add(new Given(
                    transfer, payment, score, opens, turn, stretch.mark().wallets(), events));
        }
    }

    /**
     * Only a longer past of the same wallets can overturn a score. Other wallets can only make it worse: an operator
     * must neither clear an incident by enrolling the thief, nor keep one hidden behind a wallet that has left.
     */
    private void review(Transfer transfer, Stored before) {
        boolean sameWallets = before.wallets() == stretch.mark().wallets();
        if (!transfer.counted() || (sameWallets && events <= before.earlier())) {
            return;
        }
        Payment read = payment(transfer);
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
        List<Harm> opens = opening(payment, harms, before.harms());
        List<Harm.Kind> gone = before.harms().stream()
                .filter(kind -> harms.stream().noneMatch(harm -> harm.kind() == kind))
                .toList();
        int turn = before.turn() + 1;
        if (sameWallets) {
            if (score.level() != before.level() || !opens.isEmpty() || !gone.isEmpty()) {
                withdrawn.add(new Withdrawn(before, Cause.EARLIER_HISTORY, gone));
                given.add(new Given(transfer, payment, score, opens, turn, before.wallets(), events));
            }
        } else if (BEST_FIRST.indexOf(score.level()) > BEST_FIRST.indexOf(before.level())) {
            withdrawn.add(new Withdrawn(before, Cause.OTHER_WALLETS, List.of()));
            given.add(new Given(transfer, payment, score, opens, turn, MIXED_WALLETS, events));
        } else {
            opens.forEach(harm -> opened.add(new Opened(transfer, harm)));
        }
    }

    /** Facts that were read for a later payment to the same payee must not reach back to this one. */
    private Payment payment(Transfer transfer) {
        return asked.contains(transfer.position()) ? facts.about(transfer, stretch.subject()) : transfer.asPayment();
    }

    private List<Harm> opening(Payment payment, List<Harm> harms, Set<Harm.Kind> open) {
        return harms.stream()
                .filter(harm -> !open.contains(harm.kind()))
                .filter(harm -> harm.kind() != Harm.Kind.DRAIN || !isOldAndUnseen(payment))
                .toList();
    }

    /** Where the look-back is not indexed, the first month's rent looks like a drain. A recent one is told even so. */
    private boolean isOldAndUnseen(Payment payment) {
        Instant since = stretch.trail().since();
        return since != null
                && payment.time().isBefore(since.plus(Harm.DRAIN_LOOK_BACK))
                && payment.time().isBefore(now.minus(PassDefinition.NO_INCIDENT_FOR))
                && stretch.trail().shown().stream().anyMatch(wallet -> wallet.from() > 0);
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

package dev.counterfoil.indexer.backfill;

import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.Term;
import dev.counterfoil.indexer.audit.GapRefill;
import dev.counterfoil.indexer.audit.GapSearch;
import dev.counterfoil.indexer.audit.NewBlocksAgain;
import dev.counterfoil.indexer.audit.RegistryAgain;
import dev.counterfoil.indexer.audit.WalletsAgain;
import dev.counterfoil.indexer.store.Cursor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Decides what is done next behind the head. Enrolled wallets come first; then the search for gaps; then, by turns, the
 * registries, their gaps, public wallets and the second reading of new blocks; then what nobody is waiting for.
 */
public final class Backfiller {
    private static final Duration LONGEST_STEP = Duration.ofSeconds(3);

    /** What nobody is waiting for rests this many times as long as it works. */
    private static final int GENTLENESS = 4;

    private final Term term;
    private final List<Deque<Turn>> ranks;
    private final Deque<Turn> unhurried;
    private final Turn older;
    private final List<Turn> ofRegistries;
    private Instant unhurriedFrom = Instant.MIN;
    private volatile boolean newWork;

    public Backfiller(Term term) {
        this.term = term;
        Turn registries = usual("the registries", new RegistryBackfill(term.plan(), term.lease()));
        Turn refill = usual("gaps in the registries", new GapRefill(term));
        Deque<Turn> waitedFor = new ArrayDeque<>(List.of(registries, refill));
        waitedFor.addAll(bothEnds(WalletBackfill.Goal.PUBLIC));
        var goal = WalletBackfill.Goal.OLDER;
        var seldom = new Report(term.plan(), goal.label, Plan.REPORT_EVERY.multipliedBy(20));
        older = usual(goal.label, new WalletBackfill(term, goal, false, seldom));
        unhurried = new ArrayDeque<>(List.of(older));
        ofRegistries = new ArrayList<>(List.of(registries, refill));
        if (term.plan().readTwice()) {
            Turn again = second("the registries again", new RegistryAgain(term));
            waitedFor.add(second("new blocks again", new NewBlocksAgain(term)));
            unhurried.addAll(List.of(again, second("wallets again", new WalletsAgain(term))));
            ofRegistries.add(again);
        }
        ranks = List.of(
                new ArrayDeque<>(bothEnds(WalletBackfill.Goal.ENROLLED)),
                new ArrayDeque<>(List.of(usual("the registries' numbering", new GapSearch(term)))),
                waitedFor);
    }

    /** The newest scan soon shares its reading with others, but a stream of new wallets must not starve the deepest. */
    private List<Turn> bothEnds(WalletBackfill.Goal goal) {
        var report = new Report(term.plan(), goal.label, Plan.REPORT_EVERY);
        return Stream.of(false, true)
                .map(deepest -> usual(goal.label, new WalletBackfill(term, goal, deepest, report)))
                .toList();
    }

    private Turn usual(String label, Chore chore) {
        return new Turn(term.plan(), label, chore, false);
    }

    private Turn second(String label, Chore chore) {
        return new Turn(term.plan(), label, chore, true);
    }

    /** Has the present step wind up, since something more pressing may have come. From any thread. */
    public void notice() {
        newWork = true;
    }

    /**
     * Takes one step, or gives false if there is none to take now.
     *
     * @param gently whether what nobody is waiting for should leave the node mostly alone
     */
    public boolean step(boolean gently) {
        Cursor cursor = term.lease().cursor().orElse(null);
        if (cursor == null) {
            return false;
        }
        newWork = false;
        Instant started = Instant.now();
        BooleanSupplier goOn = () -> !newWork && Instant.now().isBefore(started.plus(LONGEST_STEP));
        for (Deque<Turn> rank : ranks) {
            if (takeTurn(rank, cursor, goOn)) {
                return true;
            }
        }
        if ((gently && started.isBefore(unhurriedFrom)) || !takeTurn(unhurried, cursor, goOn)) {
            return false;
        }
        Instant now = Instant.now();
        unhurriedFrom = now.plus(Duration.between(started, now).multipliedBy(GENTLENESS));
        return true;
    }

    /** How long to rest after a step that found nothing to do. */
    public Duration rest() {
        Duration poll = term.plan().pollInterval();
        Instant now = Instant.now();
        return unhurriedFrom.isAfter(now) ? Collections.min(List.of(poll, Duration.between(now, unhurriedFrom))) : poll;
    }

    /** What keeps the index from being whole. History beyond what counts as complete is no part of that. */
    public List<String> troubles() {
        return troubled().map(Turn.Trouble::cause).distinct().toList();
    }

    /** Whether some of that may yet pass, and has lasted less than this long. */
    public boolean isWorthWaiting(Duration patience) {
        return troubled()
                .anyMatch(trouble ->
                        trouble.passing() && trouble.since().plus(patience).isAfter(Instant.now()));
    }

    /** Only the registries' troubles are public, as the others would show that wallets are being read. */
    public Optional<String> publicTrouble() {
        return ofRegistries.stream()
                .flatMap(turn -> turn.trouble().stream())
                .map(Turn.Trouble::cause)
                .findFirst();
    }

    private Stream<Turn.Trouble> troubled() {
        return Stream.concat(ranks.stream().flatMap(Deque::stream), unhurried.stream())
                .filter(turn -> !turn.equals(older))
                .flatMap(turn -> turn.trouble().stream());
    }

    private static boolean takeTurn(Deque<Turn> rank, Cursor cursor, BooleanSupplier goOn) {
        for (Turn turn : List.copyOf(rank)) {
            boolean idle = false;
            try {
                idle = !turn.take(cursor, goOn);
            } finally {
                if (!idle) {
                    rank.remove(turn);
                    rank.add(turn);
                }
            }
            if (!idle) {
                return true;
            }
        }
        return false;
    }
}

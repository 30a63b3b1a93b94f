package dev.counterfoil.indexer.backfill;

import dev.counterfoil.indexer.Plan;
import dev.counterfoil.indexer.Term;
import dev.counterfoil.indexer.audit.GapRefill;
import dev.counterfoil.indexer.audit.GapSearch;
import dev.counterfoil.indexer.audit.NewBlocksAgain;
import dev.counterfoil.indexer.audit.RegistryAgain;
import dev.counterfoil.indexer.audit.WalletsAgain;
import dev.counterfoil.indexer.node.Reader;
import dev.counterfoil.indexer.store.Cursor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Decides what is done next behind the head. Enrolled wallets come first; then gaps in the registries; then, by turns,
 * the registries, public wallets and the second reading of new blocks; then what nobody is waiting for.
 */
public final class Backfiller {
    private static final Duration LONGEST_STEP = Duration.ofSeconds(3);

    /** What nobody is waiting for rests this many times as long as it works. */
    private static final int GENTLENESS = 4;

    private final Term term;
    private final List<Deque<Turn>> ranks;
    private final Deque<Turn> unhurried;
    private Instant unhurriedFrom = Instant.MIN;
    private volatile boolean newWork;

    public Backfiller(Term term) {
        this.term = term;
        Deque<Turn> enrolled = new ArrayDeque<>(bothEnds(WalletBackfill.Goal.ENROLLED));
        Deque<Turn> gaps = new ArrayDeque<>(List.of(
                usual("the registries' numbering", new GapSearch(term)),
                second("gaps in the registries", new GapRefill(term))));
        Deque<Turn> waitedFor = new ArrayDeque<>(bothEnds(WalletBackfill.Goal.PUBLIC));
        waitedFor.addFirst(usual("the registries", new RegistryBackfill(term.plan(), term.lease())));
        var older = WalletBackfill.Goal.OLDER;
        var seldom = new Report(term.plan(), older.label, Plan.REPORT_EVERY.multipliedBy(20));
        unhurried = new ArrayDeque<>(List.of(usual(older.label, new WalletBackfill(term, older, false, seldom))));
        if (term.plan().readTwice()) {
            waitedFor.add(second("new blocks again", new NewBlocksAgain(term)));
            unhurried.add(second("the registries again", new RegistryAgain(term)));
            unhurried.add(second("wallets again", new WalletsAgain(term)));
        }
        ranks = List.of(enrolled, gaps, waitedFor);
    }

    /** The newest scan soon shares its reading with others, but a stream of new wallets must not starve the deepest. */
    private List<Turn> bothEnds(WalletBackfill.Goal goal) {
        var report = new Report(term.plan(), goal.label, Plan.REPORT_EVERY);
        return Stream.of(false, true)
                .map(deepest -> usual(goal.label, new WalletBackfill(term, goal, deepest, report)))
                .toList();
    }

    private Turn usual(String label, Chore chore) {
        return new Turn(term.plan(), label, chore, Reader.usual(term.plan().rpc()));
    }

    private Turn second(String label, Chore chore) {
        return new Turn(
                term.plan(), label, chore, Reader.secondOpinion(term.plan().rpc()));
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

    /** What keeps the index from being whole, apart from history that nobody is waiting for. */
    public List<String> troubles() {
        return ranks.stream()
                .flatMap(Deque::stream)
                .flatMap(turn -> turn.trouble().stream())
                .distinct()
                .toList();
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

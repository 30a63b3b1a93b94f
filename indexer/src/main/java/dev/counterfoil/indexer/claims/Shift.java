package dev.counterfoil.indexer.claims;

import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jboss.logging.Logger;

/** One spell of work on a lane: it checks claims in order for a short while, and commits them together. */
@Singleton
class Shift {
    private static final Logger LOG = Logger.getLogger(Shift.class);
    private static final Duration LENGTH = Duration.ofSeconds(1);
    private static final int INLINE_AT_ONCE = 500;
    private static final int OTHERS_AT_ONCE = 50;

    private final Agenda agenda;
    private final Checker checker;
    private final Verdicts verdicts;

    Shift(Agenda agenda, Checker checker, Verdicts verdicts) {
        this.agenda = agenda;
        this.checker = checker;
        this.verdicts = verdicts;
    }

    /** Gives the number of checks that were kept. */
    int work(String lane) {
        List<Agenda.Due> claims = agenda.due(lane, lane.equals(Lanes.INLINE) ? INLINE_AT_ONCE : OTHERS_AT_ONCE);
        long end = System.nanoTime() + LENGTH.toNanos();
        List<Result> results = new ArrayList<>();
        for (Agenda.Due due : claims) {
            results.add(check(lane, due));
            if (System.nanoTime() - end > 0) {
                break;
            }
        }
        agenda.move(only(Result.Moved.class, results));
        agenda.putOff(only(Result.PutOff.class, results));
        return verdicts.commit(only(Result.Checked.class, results));
    }

    /** A claim that we cannot cope with must not stay at the front of its lane. */
    private Result check(String lane, Agenda.Due due) {
        try {
            return due.claim() == null ? new Result.PutOff(due.ticket()) : checker.check(lane, due.claim());
        } catch (RuntimeException failure) {
            if (Thread.currentThread().isInterrupted()) {
                throw failure;
            }
            LOG.warnf(
                    "Claim %s could not be checked and is put off: %s",
                    due.ticket().id(), failure);
            return new Result.PutOff(due.ticket());
        }
    }

    private static <T> List<T> only(Class<T> kind, List<Result> results) {
        return results.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}

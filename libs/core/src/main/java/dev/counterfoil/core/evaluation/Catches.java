package dev.counterfoil.core.evaluation;

import dev.counterfoil.core.watch.Habits;
import dev.counterfoil.core.watch.Harm;
import dev.counterfoil.core.watch.Score;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many injected thefts were caught. Only a line on one of the thief's own payments counts. */
final class Catches {
    private int injected;
    private int notable;
    private int early;
    private int major;
    private int byDrainRule;

    /** Plays the theft into a copy of the habits, among the agent's own transfers that came after. */
    void attempt(Habits copy, List<Event> theft, List<Event> honest) {
        double half = theft.stream().mapToDouble(Event::micros).sum() / 2;
        double gone = 0;
        boolean isNotable = false;
        boolean isEarly = false;
        boolean isMajor = false;
        boolean isDrain = false;
        int next = 0;
        for (Event event : theft) {
            while (next < honest.size() && honest.get(next).time() < event.time()) {
                honest.get(next++).feed(copy);
            }
            if (event.isPayment()) {
                Score.Level level = copy.score(event.asPayment()).level();
                isNotable |= level.reaches(Score.Level.NOTABLE);
                isEarly |= isNotable && gone <= half;
                isMajor |= level.reaches(Score.Level.MAJOR);
                isDrain |= copy.harms(event.asPayment()).stream().anyMatch(harm -> harm.kind() == Harm.Kind.DRAIN);
                gone += (double) event.micros();
            }
            event.feed(copy);
        }
        injected++;
        notable += isNotable ? 1 : 0;
        early += isEarly ? 1 : 0;
        major += isMajor ? 1 : 0;
        byDrainRule += isDrain ? 1 : 0;
    }

    void add(Catches other) {
        injected += other.injected;
        notable += other.notable;
        early += other.early;
        major += other.major;
        byDrainRule += other.byDrainRule;
    }

    Report.Recall recall(String kind) {
        return new Report.Recall(
                kind,
                injected,
                ratio(notable, injected),
                ratio(early, injected),
                ratio(major, injected),
                ratio(byDrainRule, injected));
    }

    /** Null where there is nothing to divide by. */
    static @Nullable BigDecimal ratio(long part, long whole) {
        return whole == 0
                ? null
                : BigDecimal.valueOf(part).divide(BigDecimal.valueOf(whole), 4, RoundingMode.HALF_EVEN);
    }
}

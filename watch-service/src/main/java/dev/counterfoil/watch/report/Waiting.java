package dev.counterfoil.watch.report;

import static dev.counterfoil.platform.database.Session.await;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.level.Ladder;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Asks;
import dev.counterfoil.index.Lookup;
import dev.counterfoil.index.StoredLevels;
import dev.counterfoil.index.Subject;
import dev.counterfoil.platform.problem.Problem;
import dev.counterfoil.platform.problem.Problem.Code;
import dev.counterfoil.watch.scoring.Watch;
import jakarta.inject.Singleton;
import java.util.List;

/** Tells why an agent is not scored, and whether it will be. Calls block. */
@Singleton
class Waiting {
    private final Asks asks;
    private final StoredLevels levels;
    private final Watch watch;

    Waiting(Asks asks, StoredLevels levels, Watch watch) {
        this.asks = asks;
        this.levels = levels;
        this.watch = watch;
    }

    /** Asking about a registration has its wallets tracked. False if the quota has no room for it. */
    boolean keepTracked(Subject subject) {
        return !(subject.agent() instanceof Agent.Registered registered) || await(asks.file(registered));
    }

    Problem why(Subject subject, Coverage coverage, boolean tracked) {
        if (subject.agent() instanceof Agent.Registered registered && registered.lacksBindings()) {
            return notCovered("it has had more wallets than are kept, so its history cannot be complete");
        } else if (!coverage.complete()) {
            return tracked ? Lookup.backfilling(coverage) : Lookup.quotaFull();
        } else if (subject.agent() instanceof Agent.Registered registered) {
            List<StoredLevels.Stored> judged = await(levels.of(subject.chainId(), List.of(registered.tokenId())));
            if (judged.isEmpty() || judged.get(0).level() < Ladder.RANKED) {
                return !judged.isEmpty() && judged.get(0).paymentsMeasured()
                        ? notCovered("it is at level L" + judged.get(0).level() + ", and the Watch covers L7 and above")
                        : Code.NOT_INDEXED_YET.because("this registration's level is still being judged; ask again");
            }
        }
        watch.lookAt(subject);
        return Code.NOT_INDEXED_YET.because(
                "this agent's payments are being scored; ask again, or add partial=true for what is in");
    }

    private static Problem notCovered(String why) {
        return Code.NOT_COVERED.because(
                "agent: this registration is not scored, since " + why + "; an operator can enrol its wallets");
    }
}

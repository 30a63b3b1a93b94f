package dev.counterfoil.gate.backtest;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.gate.facts.Clearances;
import dev.counterfoil.gate.policy.Compiled;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Histories;
import dev.counterfoil.index.Timeline;
import dev.counterfoil.platform.problem.Problem.Code;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/** Feeds an agent's transfers to a {@link Replay}, a page at a time, measuring payees behind every waiting check. */
@Singleton
class Backtests {
    private static final int PAGE = 2000;
    private static final int MOST_PAYEES = 5000;

    private final Histories histories;
    private final Timeline timeline;
    private final Clearances clearances;

    record Job(long operator, Chain chain, Agent agent, Compiled policy, Instant from) {}

    Backtests(Histories histories, Timeline timeline, Clearances clearances) {
        this.histories = histories;
        this.timeline = timeline;
        this.clearances = clearances;
    }

    Uni<Report> run(Job job) {
        return histories
                .of(job.agent(), job.chain().profile().id())
                .map(profile -> complete(profile.coverage()))
                .chain(coverage -> clearances
                        .of(job.operator())
                        .map(cleared -> new Replay(job, cleared))
                        .call(replay -> replayAll(job, replay))
                        .map(replay -> replay.report(coverage)));
    }

    private static Coverage complete(Coverage coverage) {
        if (!coverage.complete()) {
            throw Code.NOT_INDEXED_YET
                    .because("agent: its history is still being indexed; ask again")
                    .retryAfter(Objects.requireNonNullElse(coverage.waitSeconds(), 2L));
        }
        return coverage;
    }

    private Uni<?> replayAll(Job job, Replay replay) {
        var after = new AtomicLong(-1);
        return Uni.createFrom()
                .deferred(
                        () -> timeline.page(job.agent(), job.chain().profile().id(), after.get(), Long.MAX_VALUE, PAGE))
                .call(page -> measure(job.chain(), replay, replay.unmeasured(page.transfers())))
                .invoke(replay::take)
                .invoke(page -> after.set(page.through()))
                .repeat()
                .whilst(Timeline.Page::more)
                .collect()
                .last();
    }

    private static Uni<?> measure(Chain chain, Replay replay, List<Address> payees) {
        if (payees.isEmpty()) {
            return Uni.createFrom().voidItem();
        } else if (replay.measuredPayees() + payees.size() > MOST_PAYEES) {
            throw new InvalidInput("a backtest covers at most " + MOST_PAYEES + " payees; give a later time")
                    .in("from");
        }
        return chain.payees()
                .state(payees)
                .chain(states -> chain.payees().flows(payees).invoke(flows -> replay.measured(states, flows)));
    }
}

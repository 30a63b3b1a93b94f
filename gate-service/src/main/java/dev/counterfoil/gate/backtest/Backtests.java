package dev.counterfoil.gate.backtest;

import dev.counterfoil.chain.Chain;
import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.gate.facts.Clearances;
import dev.counterfoil.gate.policy.Compiled;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Histories;
import dev.counterfoil.index.Payments;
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
    private final Payments payments;
    private final Clearances clearances;

    record Job(long operator, Chain chain, Agent agent, Compiled policy, Instant from) {}

    Backtests(Histories histories, Payments payments, Clearances clearances) {
        this.histories = histories;
        this.payments = payments;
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
                .deferred(() ->
                        payments.transfers(job.agent(), job.chain().profile().id(), after.get(), PAGE))
                .call(page -> measure(job.chain(), replay, replay.unmeasured(page)))
                .invoke(replay::take)
                .invoke(page -> page.forEach(transfer -> after.set(transfer.position())))
                .repeat()
                .whilst(page -> page.size() == PAGE)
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

package dev.counterfoil.gate.facts;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.history.Familiarity;
import dev.counterfoil.core.policy.Situation;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Habits;
import dev.counterfoil.core.watch.Payment;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.index.Agent;
import dev.counterfoil.index.Head;
import dev.counterfoil.index.Heads;
import dev.counterfoil.index.Histories;
import dev.counterfoil.index.Profile;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Gathers the seven facts about a payee, as one agent stands to it, and the payment's score. */
@Singleton
public class Witness {
    private static final String UNREAD = "the agent's history is not indexed yet";

    private final Heads heads;
    private final Histories histories;
    private final PayeeFacts payees;
    private final Clearances clearances;

    /**
     * What is asked.
     *
     * @param operator whose clearances apply
     */
    public record Question(
            @Nullable Long operator,
            long chainId,
            Address payee,
            @Nullable Usd amount,
            Instant now) {}

    Witness(Heads heads, Histories histories, PayeeFacts payees, Clearances clearances) {
        this.heads = heads;
        this.histories = histories;
        this.payees = payees;
        this.clearances = clearances;
    }

    /** The six facts that need no agent. */
    public Uni<Snapshot> payee(Question question) {
        return heads.of(question.chainId()).chain(head -> payee(question, head.orElse(null)));
    }

    /** The agent's history is read after the payee's facts, which may take seconds, so that it is the newest. */
    public Uni<Evidence> gather(Question question, Agent agent) {
        return heads.of(question.chainId())
                .chain(head -> payee(question, head.orElse(null)).chain(payee -> histories
                        .of(agent, question.chainId())
                        .chain(profile -> evidence(question, head.orElse(null), payee, profile))));
    }

    private Uni<Snapshot> payee(Question question, @Nullable Head head) {
        return payees.of(question.chainId(), question.payee(), question.now(), head);
    }

    private Uni<Evidence> evidence(Question question, @Nullable Head head, Snapshot payee, Profile profile) {
        Familiarity seen = profile.history().familiarity(question.payee(), question.amount());
        Situation.Index index = index(question.now(), head, profile.coverage());
        if (seen.lookAlikeOf() == null
                && profile.coverage().since() == null
                && !profile.coverage().complete()) {
            return Uni.createFrom()
                    .item(new Evidence(
                            payee,
                            new Measurement.NotMeasured<>(UNREAD),
                            new Measurement.NotMeasured<>(UNREAD),
                            index));
        }
        Uni<Boolean> vouched = seen.lookAlikeOf() == null
                ? Uni.createFrom().item(false)
                : clearances.of(question.operator()).map(cleared -> cleared.contains(question.payee()));
        return vouched.map(innocent -> new Evidence(
                payee,
                (innocent ? seen.cleared() : seen).measured(profile.measuredAt(), profile.block()),
                pattern(question, payee, profile, innocent),
                index));
    }

    private static Measurement<Score> pattern(Question question, Snapshot payee, Profile profile, boolean vouched) {
        Habits habits = profile.habits();
        if (habits == null) {
            return new Measurement.NotMeasured<>("the agent's history is long, and is still being read");
        }
        Payment proposed = new Payment(question.now(), question.payee(), question.amount())
                .withCode(payee.state().code())
                .vouchedFor(vouched);
        return habits.score(proposed).measured(profile.measuredAt(), profile.block());
    }

    private static Situation.Index index(Instant now, @Nullable Head head, Coverage history) {
        return head == null
                ? new Situation.Index(null, null, history)
                : new Situation.Index(
                        head.block(),
                        Math.max(0, Duration.between(head.freshAt(), now).toSeconds()),
                        history);
    }
}

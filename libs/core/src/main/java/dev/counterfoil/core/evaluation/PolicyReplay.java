package dev.counterfoil.core.evaluation;

import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.history.Counterparty;
import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.history.History;
import dev.counterfoil.core.policy.BuiltInPolicies;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Policy;
import dev.counterfoil.core.policy.Reason;
import dev.counterfoil.core.policy.Situation;
import dev.counterfoil.core.policy.Usage;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Score;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Puts payments to the {@code recommended} policy, setting aside its reasons about what a file cannot show. */
final class PolicyReplay {
    private static final String WHY = "a file of transfers does not show it";
    private static final PayeeState STATE = PayeeState.notMeasured(WHY);
    private static final PayeeFlows FLOWS = PayeeFlows.notMeasured(WHY);
    private static final Situation.Index CURRENT = new Situation.Index(0L, 0L, new Coverage(true, null, null));

    private final Policy policy = new Policy(
            List.of(BuiltInPolicies.named(BuiltInPolicies.RECOMMENDED).orElseThrow()));
    private final Map<String, Long> reasons = new TreeMap<>();
    private History history = new History(Set.of());
    private long position;
    private long payments;
    private long blocked;
    private long warned;

    void start(Address wallet) {
        history = new History(Set.of(wallet));
    }

    void judge(Event payment, Usd amount, Score score) {
        Instant time = Instant.ofEpochSecond(payment.time());
        var facts = new Situation.Facts(
                STATE, FLOWS, history.familiarity(payment.other(), amount).measured(time, 0));
        var situation = new Situation(
                new Account(payment.other(), 1L), amount, time, facts, score.measured(time, 0), CURRENT, false);
        List<Reason> found = policy.judge(situation, window -> new Usage.Unknown(WHY)).reasons().stream()
                .filter(reason ->
                        reason.level().worseThan(Level.LOG) && !reason.detail().endsWith(WHY))
                .toList();
        payments++;
        found.forEach(reason -> reasons.merge(reason.code(), 1L, Long::sum));
        if (!found.isEmpty()) {
            boolean blocks = found.get(0).level() == Level.BLOCK;
            blocked += blocks ? 1 : 0;
            warned += blocks ? 0 : 1;
        }
    }

    void feed(Event event) {
        Usd amount = Objects.requireNonNullElse(event.amount(), Usd.ZERO);
        if (event.isPayment()) {
            history.add(List.of(new Counterparty(event.other(), position++, 1, amount, amount)));
        } else if (!Counterparty.FUNDING_FLOOR.exceeds(amount)) {
            history.add(List.of(new Counterparty(event.other(), position++, 0, Usd.ZERO, Usd.ZERO)));
        }
    }

    Report.Recommended report() {
        return new Report.Recommended(payments, blocked, warned, reasons);
    }
}

package dev.counterfoil.gate.backtest;

import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.history.Familiarity;
import dev.counterfoil.core.history.History;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Reason;
import dev.counterfoil.core.policy.ReplayedSpend;
import dev.counterfoil.core.policy.Situation;
import dev.counterfoil.core.policy.Verdict;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.core.watch.Habits;
import dev.counterfoil.core.watch.Score;
import dev.counterfoil.index.Timeline;
import dev.counterfoil.index.Transfer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** One backtest in progress. Each payment is judged on the transfers before it, and on no later one. */
final class Replay {
    private static final int FLAGGED = 100;
    private static final Coverage COMPLETE = new Coverage(true, null, null);
    private static final List<String> NOTES = List.of(
            "A payee's code, freeze and flows are as measured now, not as they were at the time.",
            "Budgets count this agent's dollar payments on this chain, leaving out those that would have been blocked.",
            "History starts where the index does, so the earliest payments look new.");

    private final Backtests.Job job;
    private final Set<Address> cleared;
    private final History history;
    private final Habits habits;
    private final ReplayedSpend spend;
    private final Map<Address, PayeeState> states = new HashMap<>();
    private final Map<Address, PayeeFlows> flows = new HashMap<>();
    private final Map<String, Long> decisions = new LinkedHashMap<>();
    private final Map<String, Long> reasons = new TreeMap<>();
    private final Deque<Report.Flagged> flagged = new ArrayDeque<>();
    private long payments;

    Replay(Backtests.Job job, Set<Address> cleared) {
        this.job = job;
        this.cleared = cleared;
        this.history = new History(Set.copyOf(job.agent().wallets()));
        this.habits = new Habits(job.agent().wallets());
        this.spend = new ReplayedSpend(job.policy().policy());
        for (Level level : Level.values()) {
            decisions.put(name(level), 0L);
        }
    }

    /** The payees of this page that must be measured before it is {@linkplain #take taken}. */
    List<Address> unmeasured(List<Transfer> page) {
        return page.stream()
                .filter(this::isJudged)
                .map(Transfer::counterparty)
                .filter(payee -> !states.containsKey(payee))
                .distinct()
                .toList();
    }

    int measuredPayees() {
        return states.size();
    }

    void measured(Map<Address, PayeeState> newStates, Map<Address, PayeeFlows> newFlows) {
        states.putAll(newStates);
        flows.putAll(newFlows);
    }

    void take(Timeline.Page page) {
        page.feed(habits, this::take);
    }

    private void take(Transfer transfer) {
        Usd amount = transfer.usd();
        if (amount != null && transfer.counted() && !(isJudged(transfer) && judge(transfer, amount) == Level.BLOCK)) {
            spend.add(transfer.counterparty(), amount, transfer.time());
        }
        transfer.asCounterparty().ifPresent(counterparty -> history.add(List.of(counterparty)));
    }

    private boolean isJudged(Transfer transfer) {
        return transfer.counted() && transfer.usd() != null && !transfer.time().isBefore(job.from());
    }

    private Level judge(Transfer payment, Usd amount) {
        Address payee = payment.counterparty();
        Familiarity seen = history.familiarity(payee, amount);
        var facts = new Situation.Facts(
                Objects.requireNonNull(states.get(payee)),
                Objects.requireNonNull(flows.get(payee)),
                (cleared.contains(payee) ? seen.cleared() : seen).measured(payment.time(), payment.block()));
        Score pattern =
                habits.score(payment.asPayment().withCode(facts.state().code()).vouchedFor(cleared.contains(payee)));
        var situation = new Situation(
                new Account(payee, job.chain().profile().id()),
                amount,
                payment.time(),
                facts,
                pattern.measured(payment.time(), payment.block()),
                new Situation.Index(payment.block(), 0L, COMPLETE),
                false);
        Verdict verdict = job.policy().policy().judge(situation, window -> spend.usage(window, payee, payment.time()));
        payments++;
        decisions.merge(name(verdict.wouldBe()), 1L, Long::sum);
        verdict.reasons().stream().map(Reason::code).distinct().forEach(code -> reasons.merge(code, 1L, Long::sum));
        if (verdict.wouldBe().worseThan(Level.LOG)) {
            flagged.addFirst(new Report.Flagged(
                    payment.txHash(), payment.time(), payee, amount, verdict.wouldBe(), verdict.reasons()));
            if (flagged.size() > FLAGGED) {
                flagged.removeLast();
            }
        }
        return verdict.wouldBe();
    }

    Report report(Coverage coverage) {
        return new Report(job.policy().applied(), payments, decisions, reasons, List.copyOf(flagged), coverage, NOTES);
    }

    private static String name(Level level) {
        return level.name().toLowerCase(Locale.ROOT);
    }
}

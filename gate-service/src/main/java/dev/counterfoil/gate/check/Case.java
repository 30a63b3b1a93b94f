package dev.counterfoil.gate.check;

import dev.counterfoil.chain.ChainProfile;
import dev.counterfoil.core.access.Role;
import dev.counterfoil.core.check.Check;
import dev.counterfoil.core.check.Scored;
import dev.counterfoil.core.check.Seen;
import dev.counterfoil.core.check.Used;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Situation;
import dev.counterfoil.core.policy.Usage;
import dev.counterfoil.core.policy.Verdict;
import dev.counterfoil.core.policy.Window;
import dev.counterfoil.core.value.Account;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.gate.budget.Hold;
import dev.counterfoil.gate.budget.Spender;
import dev.counterfoil.gate.facts.Evidence;
import dev.counterfoil.gate.policy.Compiled;
import dev.counterfoil.gate.policy.ShadowReport;
import dev.counterfoil.gate.records.RepeatKey;
import dev.counterfoil.index.Agent;
import dev.counterfoil.platform.access.Caller;
import dev.counterfoil.recorder.Entry;
import dev.counterfoil.recorder.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A check with everything gathered that lives in memory. All that it may still need is its budgets' usage.
 *
 * @param spender null unless some budget or recurrence counts what this enrolled agent spends
 */
record Case(
        Ask ask,
        Agent agent,
        Compiled policy,
        Evidence evidence,
        @Nullable Spender spender) {
    private static final Entry.Kind KIND = new Entry.Kind(Check.KIND, 1);
    private static final Usage NOT_ENROLLED = new Usage.Unknown(
            "spend is only kept for an operator's enrolled agents; enrol this one with POST /api/agents");

    /** A request, once it is known to be well formed. */
    record Ask(
            UUID id,
            Instant now,
            Caller caller,
            CheckRequest request,
            ChainProfile chain,
            Usd amount,
            Instant expiry,
            @Nullable RepeatKey repeatKey) {}

    Case(Ask ask, Agent agent, Compiled policy, Evidence evidence) {
        this(ask, agent, policy, evidence, spenderOf(ask, agent, policy));
    }

    private static @Nullable Spender spenderOf(Ask ask, Agent agent, Compiled policy) {
        return agent instanceof Agent.Enrolled enrolled && policy.holds()
                ? new Spender(
                        enrolled.operatorId(),
                        enrolled.id(),
                        ask.chain().id(),
                        ask.chain().testnet(),
                        ask.request().payee().address(),
                        Objects.requireNonNullElse(ask.request().connection(), ""))
                : null;
    }

    boolean paused() {
        return agent instanceof Agent.Enrolled enrolled && enrolled.paused();
    }

    /**
     * Whether this check may take the place of that hold. An agent key cannot free budget this way: the earlier payment
     * may already be signed, so the new hold must be for the same authorization, and no smaller or shorter. An
     * EIP-3009 nonce is unique only within one wallet, so it names one authorization only if the agent has one wallet.
     * The signer's holds are replaced by the signer alone, for the same payment.
     */
    boolean mayReplace(Hold earlier) {
        CheckRequest.Signing signing = ask.request().signing();
        if (signing != null || earlier.wallet() != null) {
            return signing != null
                    && signing.wallet().equals(earlier.wallet())
                    && earlier.spender().equals(spender)
                    && earlier.amount().equals(ask.amount());
        }
        boolean covers = agent.wallets().size() == 1
                && !earlier.amount().exceeds(ask.amount())
                && !earlier.expiresAt().isAfter(ask.expiry())
                && earlier.nonce() != null
                && earlier.nonce().equals(ask.request().nonce());
        return earlier.spender().equals(spender) && (covers || !ask.caller().is(Role.AGENT));
    }

    /** The signer's hold binds unless a warning is still to be approved, and never for less than the one it replaces. */
    Hold hold(Spender payer, Verdict verdict, @Nullable Hold earlier) {
        CheckRequest.Signing signing = ask.request().signing();
        if (signing == null) {
            return new Hold(
                    ask.id(), payer, ask.amount(), ask.expiry(), ask.request().nonce(), null, false);
        }
        boolean bound = earlier != null && earlier.binding();
        boolean approved = verdict.reasons().stream()
                .allMatch(reason ->
                        reason.level() != Level.WARN || signing.approved().contains(reason.code()));
        Instant expiry = earlier != null && bound && earlier.expiresAt().isAfter(ask.expiry())
                ? earlier.expiresAt()
                : ask.expiry();
        return new Hold(
                ask.id(), payer, ask.amount(), expiry, ask.request().nonce(), signing.wallet(), bound || approved);
    }

    /** A verdict, and the usage of each of the policy's windows that it rests on. */
    record Ruling(Verdict verdict, List<Usage> usage) {}

    Ruling judge(Function<Window, Usage> books) {
        var payee = new Account(ask.request().payee().address(), ask.chain().id());
        var situation = new Situation(
                payee, ask.amount(), ask.now(), evidence.facts(), evidence.pattern(), evidence.index(), paused());
        List<Window> windows = policy.policy().windows();
        List<Usage> usage =
                windows.isEmpty() ? List.of() : windows.stream().map(books).toList();
        return new Ruling(policy.policy().judge(situation, window -> usage.get(windows.indexOf(window))), usage);
    }

    /** For a case with no {@link #spender}. */
    Outcome<Answer> decideUnbudgeted() {
        return outcome(judge(window -> NOT_ENROLLED), null, null);
    }

    Outcome<Answer> outcome(Ruling ruling, @Nullable Hold held, @Nullable Hold replaced) {
        Verdict verdict = ruling.verdict();
        CheckRequest request = ask.request();
        var check = new Check(
                agent instanceof Agent.Enrolled enrolled
                        ? enrolled.name()
                        : ((Agent.Registered) agent).tokenId().toString(),
                ask.chain().id(),
                request.payee().address(),
                ask.amount(),
                Seen.flag(request.dryRun()),
                request.nonce(),
                request.connection(),
                verdict.decision(),
                verdict.wouldBe() == verdict.decision() ? null : verdict.wouldBe(),
                verdict.reasons().isEmpty() ? null : verdict.reasons(),
                Seen.of(evidence.index(), evidence.familiarity()),
                Scored.of(evidence.pattern()),
                ruling.usage().isEmpty()
                        ? null
                        : ruling.usage().stream().map(Used::of).toList(),
                held == null ? null : held.expiresAt(),
                Seen.flag(held != null && held.binding()),
                replaced == null ? null : replaced.id());
        boolean softened = verdict.wouldBe().worseThan(verdict.decision()) && !request.dryRun();
        var filing = new Entry.Filing(
                ask.caller().operatorId(),
                CheckStore.subject(agent),
                softened ? ShadowReport.tag(policy.applied().name()) : null);
        return Outcome.of(
                Answer.of(ask.id(), check, evidence.payee().part(), policy.applied()),
                new Entry(ask.id(), KIND, filing, List.of(evidence.payee().part(), policy.part()), check));
    }
}

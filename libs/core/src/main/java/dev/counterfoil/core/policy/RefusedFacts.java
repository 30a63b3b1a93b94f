package dev.counterfoil.core.policy;

import dev.counterfoil.core.facts.PayeeFlows;
import dev.counterfoil.core.facts.PayeeState;
import dev.counterfoil.core.history.Familiarity;
import dev.counterfoil.core.value.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code counterfoil.payee_facts}: no payee of these kinds. The kind is the reason's code. */
public record RefusedFacts(List<Kind> refuse) implements Constraint {
    /** What a payee can be refused for. */
    public enum Kind {
        FROZEN,
        SWEEPER,
        LOOK_ALIKE,
        FORWARDER,
        SWAPS,
        CLAIM_SELECTOR
    }

    public RefusedFacts {
        Json.required(refuse, "refuse");
    }

    @Override
    public void judge(Situation situation, Function<Window, Usage> usage, Findings findings) {
        for (Kind kind : refuse) {
            evidence(kind, situation.facts(), findings)
                    .ifPresent(detail -> findings.fails(kind.name().toLowerCase(Locale.ROOT), detail));
        }
    }

    private static Optional<String> evidence(Kind kind, Situation.Facts facts, Findings findings) {
        return switch (kind) {
            case FROZEN ->
                findings.read("freeze", facts.state().freeze())
                        .filter(PayeeState.Freeze::frozen)
                        .map(freeze -> "the payee is frozen by the issuer of " + String.join(" and ", freeze.tokens()));
            case SWEEPER ->
                findings.read("code", facts.state().code())
                        .filter(PayeeState.Code::sweeper)
                        .map(RefusedFacts::describe);
            case LOOK_ALIKE ->
                findings.read("familiarity", facts.familiarity())
                        .map(Familiarity::lookAlikeOf)
                        .map(original -> "the payee looks like " + original
                                + ", which the agent knew first, but is another address");
            case FORWARDER ->
                findings.read("forwarding", facts.flows().forwarding())
                        .filter(PayeeFlows.Forwarding::forwards)
                        .map(flow ->
                                "the payee passes on " + percent(flow.share()) + " of what it receives within minutes");
            case SWAPS ->
                findings.read("swaps", facts.flows().swaps())
                        .filter(PayeeFlows.Swaps::swaps)
                        .map(flow -> percent(flow.share()) + " of the payee's outflow goes to swap venues");
            case CLAIM_SELECTOR ->
                findings.read("claim_selector", facts.state().claimSelector())
                        .filter(PayeeState.ClaimSelector::exposed)
                        .map(claim -> "the payee's code pays out on a proof, through "
                                + String.join(", ", claim.selectors()));
        };
    }

    private static String describe(PayeeState.Code code) {
        String subject = code.delegate() == null
                ? "the payee's code"
                : "the payee is delegated to " + code.delegate() + ", which";
        return subject + " sweeps away what it receives"
                + (code.sweeperFamily() == null ? "" : " (" + code.sweeperFamily() + ")");
    }

    private static String percent(@Nullable BigDecimal share) {
        return share == null ? "most" : share.movePointRight(2).setScale(0, RoundingMode.DOWN) + "%";
    }
}

package dev.counterfoil.core.decision;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.InvalidInput;
import dev.counterfoil.core.value.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A proposed action held against its committed claim. It is a pure function of what a receipt carries, so anyone can
 * work it out again.
 *
 * @param riskBand the entry's, or irreversible if no reversal plan evaluated
 */
public record Admission(Verdict verdict, RiskBand riskBand, List<Check> checks) {
    public static final String DEFINITION = "counterfoil.admission.v1";

    /** One failed check refuses. */
    public enum Verdict {
        PASS,
        REFUSE;

        @JsonValue
        public String written() {
            return name();
        }
    }

    public record Check(String code, boolean passed, String detail) {
        static Check of(String code, Optional<String> fault, String otherwise) {
            return new Check(code, fault.isEmpty(), fault.orElse(otherwise));
        }

        static Check of(String code, boolean passed, String ifPassed, String ifNot) {
            return new Check(code, passed, passed ? ifPassed : ifNot);
        }
    }

    public static Admission of(Link entry, Proposal proposal, Vouched vouched, Instant at) {
        Decision decision;
        try {
            decision = Decision.of(entry.fields());
        } catch (InvalidInput malformed) {
            return misshapen(RiskBand.IRREVERSIBLE, "the entry is not a well-formed decision");
        }
        Claim claim = decision.claim();
        if (!entry.matchesItsHash() || !entry.isSend() || claim == null) {
            return misshapen(
                    decision.band(),
                    !entry.matchesItsHash()
                            ? "the entry does not match its hash"
                            : entry.isSend()
                                    ? "the decision was committed without a claim"
                                    : "the decision is not SEND");
        }
        ReversalPlan plan = claim.reversalPlan();
        Optional<String> noWayBack = plan == null
                ? Optional.of("there is no reversal plan")
                : plan.fault(overruled(proposal.facts(), vouched.facts()));
        List<Check> checks = new ArrayList<>(standing(claim, proposal, vouched, at));
        checks.addAll(effect(claim.expectedStateDelta(), proposal.action()));
        checks.add(reversal(decision, plan != null, noWayBack));
        return new Admission(
                checks.stream().allMatch(Check::passed) ? Verdict.PASS : Verdict.REFUSE,
                noWayBack.isPresent() ? RiskBand.IRREVERSIBLE : decision.band(),
                checks);
    }

    /** The checks that failed, in one sentence. */
    public String objections() {
        return checks.stream()
                .filter(check -> !check.passed())
                .map(check -> check.code() + ": " + check.detail())
                .collect(Collectors.joining("; "));
    }

    private static Admission misshapen(RiskBand band, String why) {
        return new Admission(Verdict.REFUSE, band, List.of(new Check("shape", false, why)));
    }

    private static List<Check> standing(Claim claim, Proposal proposal, Vouched vouched, Instant at) {
        Map<String, String> present = overruled(proposal.inputs(), vouched.inputs());
        Optional<String> moved = claim.inputs().keySet().stream()
                .filter(name -> !Objects.equals(claim.inputs().get(name), present.get(name)))
                .findFirst()
                .map(name -> Json.quotable(name)
                        + (present.containsKey(name)
                                ? " is no longer at the claimed version"
                                : " has no present version"));
        long onTrust = claim.inputs().keySet().stream()
                .filter(name -> !vouched.inputs().containsKey(name))
                .count();
        return List.of(
                new Check("shape", true, "a SEND with a claim, and the entry matches its hash"),
                Check.of(
                        "unused",
                        !vouched.used(),
                        "the claim has admitted no action",
                        "the claim is spent: it has admitted an action, or has an outcome"),
                Check.of(
                        "expiry",
                        at.isBefore(claim.expiry()),
                        "the claim runs until " + claim.expiry(),
                        "the claim expired at " + claim.expiry()),
                Check.of(
                        "inputs",
                        moved,
                        "%d inputs are as claimed, %d of them on the proposer's word"
                                .formatted(claim.inputs().size(), onTrust)),
                Check.of(
                        "authority",
                        vouched.authorities().contains(claim.authority()),
                        "the authority is granted",
                        "the operator has not granted this agent the claimed authority"));
    }

    private static List<Check> effect(Effect claimed, Effect proposed) {
        // An address is the same in any case. Any other target may not be.
        boolean sameTarget = Address.isWellFormed(claimed.target())
                ? claimed.target().equalsIgnoreCase(proposed.target())
                : claimed.target().equals(proposed.target());
        String most = claimed.quantity().toPlainString();
        boolean within = (proposed.amount() == null) == (claimed.amount() == null)
                && proposed.quantity().compareTo(claimed.quantity()) <= 0;
        return List.of(
                Check.of(
                        "operation",
                        claimed.operation().equals(proposed.operation()),
                        "as claimed",
                        "it is not the claimed operation"),
                Check.of("target", sameTarget, "as claimed", "it is not the claimed target"),
                Check.of(
                        "amount",
                        within,
                        "within the claimed " + most,
                        "it is not stated, or not within the claimed " + most),
                Check.of(
                        "currency",
                        Objects.equals(claimed.currency(), proposed.currency()),
                        "as claimed",
                        "it is not the claimed currency"));
    }

    /** An action with no way back may pass, unless its decision counted on having one. */
    private static Check reversal(Decision decision, boolean planned, Optional<String> noWayBack) {
        boolean countedOn =
                (planned || Boolean.TRUE.equals(decision.reversible())) && decision.band() != RiskBand.IRREVERSIBLE;
        return noWayBack
                .map(why -> Check.of(
                        "reversal",
                        !countedOn,
                        why + ", so the action is irreversible",
                        why + ", so the action is irreversible, and it was not committed as that"))
                .orElse(new Check("reversal", true, "every precondition of the plan holds"));
    }

    private static Map<String, String> overruled(Map<String, String> proposers, Map<String, String> vouched) {
        Map<String, String> merged = new HashMap<>(proposers);
        merged.putAll(vouched);
        return merged;
    }
}

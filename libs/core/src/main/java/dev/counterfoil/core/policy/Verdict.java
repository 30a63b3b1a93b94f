package dev.counterfoil.core.policy;

import java.util.List;

/**
 * What a policy says of a payment.
 *
 * @param wouldBe the decision if the policy were not in shadow
 * @param reasons all of them, worst first
 */
public record Verdict(Level decision, Level wouldBe, List<Reason> reasons) {}

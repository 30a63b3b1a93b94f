package dev.counterfoil.core.evaluation;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Evaluation} found. A rate with nothing under it is null.
 *
 * @param agentYears from first payment to last, summed over the agents that had a payment scored
 * @param notablePerAgentYear payments at or over the notable line, so major ones too
 * @param recall the share of all injected thefts with a payment at or over the notable line
 * @param ifPlainKeys the two rates if every never-paid payee were a plain key, which a file does not show
 * @param scoredYears the part of {@code agentYears} in which the agents had enough history to be scored
 * @param agents those that had a payment scored
 */
public record Report(
        BigDecimal agentYears,
        @Nullable BigDecimal notablePerAgentYear,
        @Nullable BigDecimal majorPerAgentYear,
        @Nullable BigDecimal drainRulePerAgentYear,
        @Nullable BigDecimal recall,
        List<Recall> recallByKind,
        @Nullable BigDecimal unscoredShare,
        Rates ifPlainKeys,
        BigDecimal scoredYears,
        int senders,
        int agents,
        Counts counts,
        Recommended recommended,
        int syntheticRows,
        String definition,
        long seed,
        List<String> notes) {

    /**
     * The shares of one kind of theft, or of {@code all}, that were caught.
     *
     * @param beforeHalf at the notable line, with no more than half of the money gone before that payment
     */
    public record Recall(
            String kind,
            int injected,
            @Nullable BigDecimal notable,
            @Nullable BigDecimal beforeHalf,
            @Nullable BigDecimal major,
            @Nullable BigDecimal drainRule) {}

    /** Alerts at each line. */
    public record Rates(
            @Nullable BigDecimal notablePerAgentYear,
            @Nullable BigDecimal majorPerAgentYear) {}

    /** Of the file's own payments. */
    public record Counts(long payments, long unscored, long notable, long major, long drains, long poisoningLosses) {}

    /**
     * What the policy would have said of the file's own dollar payments.
     *
     * @param reasons how often each one warned or blocked
     */
    public record Recommended(long payments, long blocked, long warned, Map<String, Long> reasons) {}
}

package dev.counterfoil.gate.backtest;

import dev.counterfoil.core.history.Coverage;
import dev.counterfoil.core.policy.Level;
import dev.counterfoil.core.policy.Reason;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import dev.counterfoil.gate.policy.Compiled;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What a policy would have said, out of shadow.
 *
 * @param decisions how many payments got each
 * @param reasons how many payments had each
 * @param flagged the newest 100 that would have been warned of or blocked, newest first
 * @param notes where a replay differs from having been there
 */
public record Report(
        Compiled.Applied policy,
        long payments,
        Map<String, Long> decisions,
        Map<String, Long> reasons,
        List<Flagged> flagged,
        Coverage history,
        List<String> notes) {
    public record Flagged(
            Bytes32 txHash, Instant time, Address payee, Usd amountUsd, Level decision, List<Reason> reasons) {}
}

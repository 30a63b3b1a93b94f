package dev.counterfoil.core.pass;

import dev.counterfoil.core.facts.PayeeState.Freeze;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Measurement;
import java.time.Instant;
import java.util.Map;

/**
 * What the checks are taken from.
 *
 * @param indexedAt when the index was last known to be whole; the epoch if never
 * @param freezes one for each wallet
 * @param unlimitedApprovals for each wallet, how many it has open to plain keys and delegated accounts
 */
public record Evidence(
        Instant indexedAt,
        boolean registered,
        Measurement<Integer> level,
        Measurement<Conduct> conduct,
        Map<Address, Measurement<Freeze>> freezes,
        Map<Address, Measurement<Integer>> unlimitedApprovals) {}

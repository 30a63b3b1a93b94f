package dev.counterfoil.core.history;

import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Usd;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A summary of whom an agent has dealt with on one chain. It grows with counterparties, never with payments, and is
 * safe to read while {@link #add} takes in newer blocks.
 */
public final class History {
    private final Set<Address> own;
    private final Map<Address, Counterparty> known = new HashMap<>();
    private final Resemblances resemblances = new Resemblances();
    private Usd largest = Usd.ZERO;

    /** An empty history. The agent's own wallets are known before any other address. */
    public History(Set<Address> own) {
        this.own = Set.copyOf(own);
        add(own.stream()
                .map(wallet -> new Counterparty(wallet, Long.MIN_VALUE, 0, Usd.ZERO, Usd.ZERO))
                .toList());
    }

    /** Takes in the counterparties of transfers that have not been added before. */
    public synchronized void add(Collection<Counterparty> seen) {
        for (Counterparty counterparty : seen) {
            Address address = counterparty.address();
            if (!known.containsKey(address)) {
                resemblances.add(address);
            }
            known.merge(address, counterparty, Counterparty::merge);
            largest = largest.max(counterparty.largest());
        }
    }

    public synchronized int size() {
        return known.size();
    }

    public synchronized Familiarity familiarity(Address payee, @Nullable Usd amount) {
        Counterparty counterparty = known.get(payee);
        return new Familiarity(
                !own.contains(payee) && (counterparty == null || counterparty.payments() == 0),
                amount == null ? null : amount.exceeds(largest),
                imitated(payee, counterparty == null ? Long.MAX_VALUE : counterparty.knownSince()),
                counterparty == null ? Usd.ZERO : counterparty.paid());
    }

    /** Of a pair, only the address known later imitates, however often it has been paid since. */
    private @Nullable Address imitated(Address payee, long payeeKnownSince) {
        Address earliest = null;
        long earliestSince = payeeKnownSince;
        for (Address candidate : resemblances.of(payee)) {
            Counterparty other = known.get(candidate);
            if (other != null && other.knownSince() < earliestSince) {
                earliest = candidate;
                earliestSince = other.knownSince();
            }
        }
        return earliest;
    }
}

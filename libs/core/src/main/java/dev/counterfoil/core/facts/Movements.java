package dev.counterfoil.core.facts;

import static dev.counterfoil.core.facts.PayeeDefinition.COUNTERPARTIES_LISTED;
import static dev.counterfoil.core.facts.PayeeDefinition.FORWARDING_RECEIPTS;
import static dev.counterfoil.core.facts.PayeeDefinition.FORWARDING_SECONDS;
import static dev.counterfoil.core.facts.PayeeDefinition.FORWARDING_SHARE;
import static dev.counterfoil.core.facts.PayeeDefinition.SWAP_EXITS_EXAMINED;
import static dev.counterfoil.core.facts.PayeeDefinition.SWAP_EXIT_LEAST_SHARE;
import static dev.counterfoil.core.facts.PayeeDefinition.SWAP_SHARE;

import dev.counterfoil.core.facts.PayeeFlows.Flow;
import dev.counterfoil.core.facts.PayeeFlows.Forwarding;
import dev.counterfoil.core.facts.PayeeFlows.Funding;
import dev.counterfoil.core.facts.PayeeFlows.Swaps;
import dev.counterfoil.core.value.Address;
import dev.counterfoil.core.value.Bytes32;
import dev.counterfoil.core.value.Usd;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One payee's recent transfers, and the facts that follow from them. */
public final class Movements {
    private static final int SHARE_DIGITS = 4;

    /** A transfer of a dollar token. */
    public record Movement(Address from, Address to, Usd amount, Instant time, Bytes32 txHash) {}

    private record Unspent(Usd amount, Instant since) {}

    private final Address payee;
    private final List<Movement> movements;

    /** Takes transfers in chain order. Those of no value, which anyone can forge, and those to itself are dropped. */
    public Movements(Address payee, List<Movement> transfers) {
        this.payee = payee;
        this.movements = transfers.stream()
                .filter(move -> move.amount().exceeds(Usd.ZERO))
                .filter(move -> move.from().equals(payee) != move.to().equals(payee))
                .toList();
    }

    public Forwarding forwarding() {
        Usd received = total(receipts());
        if (received.equals(Usd.ZERO)) {
            return new Forwarding(false, null, null);
        }
        NavigableMap<Long, Usd> byWait = forwardedByWait();
        Usd forwarded = byWait.values().stream().reduce(Usd.ZERO, Usd::plus);
        BigDecimal share = share(forwarded, received);
        boolean forwards = receipts().count() >= FORWARDING_RECEIPTS && share.compareTo(FORWARDING_SHARE) >= 0;
        return new Forwarding(forwards, share, median(byWait, forwarded));
    }

    /** Sets each outflow against the oldest receipts that are recent enough, so that no dollar counts twice. */
    private NavigableMap<Long, Usd> forwardedByWait() {
        var byWait = new TreeMap<Long, Usd>();
        Deque<Unspent> unspent = new ArrayDeque<>();
        for (Movement move : movements) {
            if (move.to().equals(payee)) {
                unspent.addLast(new Unspent(move.amount(), move.time()));
                continue;
            }
            Usd leaving = move.amount();
            while (leaving.exceeds(Usd.ZERO) && !unspent.isEmpty()) {
                Unspent oldest = unspent.removeFirst();
                long wait = Duration.between(oldest.since(), move.time()).toSeconds();
                if (wait <= FORWARDING_SECONDS) {
                    Usd rest = oldest.amount().less(leaving);
                    byWait.merge(wait, oldest.amount().less(rest), Usd::plus);
                    leaving = leaving.less(oldest.amount());
                    if (rest.exceeds(Usd.ZERO)) {
                        unspent.addFirst(new Unspent(rest, oldest.since()));
                    }
                }
            }
        }
        return byWait;
    }

    /** The wait of the middle dollar, so that dust cannot move it. */
    private static @Nullable Long median(NavigableMap<Long, Usd> byWait, Usd forwarded) {
        Usd passed = Usd.ZERO;
        for (Map.Entry<Long, Usd> wait : byWait.entrySet()) {
            passed = passed.plus(wait.getValue());
            if (!forwarded.less(passed).exceeds(passed)) {
                return wait.getKey();
            }
        }
        return null;
    }

    /** The largest transfer to each of the exits that matter: its transaction shows whether the exit swaps. */
    public List<Movement> exitsToExamine() {
        Usd sent = total(outflows());
        return exits().filter(exit -> share(exit.amountUsd(), sent).compareTo(SWAP_EXIT_LEAST_SHARE) >= 0)
                .limit(SWAP_EXITS_EXAMINED)
                .map(exit -> outflows()
                        .filter(move -> move.to().equals(exit.address()))
                        .max(Comparator.comparing(Movement::amount))
                        .orElseThrow())
                .toList();
    }

    /** Given which of its exits were found to be swap venues. */
    public Swaps swaps(Set<Address> venues) {
        Usd sent = total(outflows());
        if (sent.equals(Usd.ZERO)) {
            return new Swaps(false, null, List.of());
        }
        BigDecimal share = share(total(outflows().filter(move -> venues.contains(move.to()))), sent);
        List<Address> used = exits().map(Flow::address).filter(venues::contains).toList();
        return new Swaps(share.compareTo(SWAP_SHARE) >= 0, share, used);
    }

    public Funding funding() {
        return new Funding(
                largestFirst(receipts(), Movement::from)
                        .limit(COUNTERPARTIES_LISTED)
                        .toList(),
                exits().limit(COUNTERPARTIES_LISTED).toList());
    }

    private Stream<Movement> receipts() {
        return movements.stream().filter(move -> move.to().equals(payee));
    }

    private Stream<Movement> outflows() {
        return movements.stream().filter(move -> move.from().equals(payee));
    }

    private Stream<Flow> exits() {
        return largestFirst(outflows(), Movement::to);
    }

    private static Stream<Flow> largestFirst(Stream<Movement> moves, Function<Movement, Address> party) {
        return moves.collect(Collectors.toMap(party, Movement::amount, Usd::plus)).entrySet().stream()
                .map(sum -> new Flow(sum.getKey(), sum.getValue()))
                .sorted(Comparator.comparing(Flow::amountUsd).reversed().thenComparing(Flow::address));
    }

    private static Usd total(Stream<Movement> moves) {
        return moves.map(Movement::amount).reduce(Usd.ZERO, Usd::plus);
    }

    /** Rounded down, so that a share which is shown at its threshold has reached it. */
    private static BigDecimal share(Usd part, Usd whole) {
        return part.dollars()
                .divide(whole.dollars(), SHARE_DIGITS, RoundingMode.DOWN)
                .stripTrailingZeros();
    }
}

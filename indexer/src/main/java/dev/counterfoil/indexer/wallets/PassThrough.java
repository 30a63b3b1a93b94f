package dev.counterfoil.indexer.wallets;

import dev.counterfoil.index.Exclusion;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds money that only passed through a wallet: it came and went in one transaction, in one token, within 2%. */
final class PassThrough {
    private static final BigInteger ONE_PART_IN = BigInteger.valueOf(50);

    private PassThrough() {}

    /** The same movements, with those that passed through marked. Those of one transaction must come together. */
    static List<Movement> mark(List<Movement> movements) {
        List<Movement> marked = new ArrayList<>(movements.size());
        int start = 0;
        for (int end = 1; end <= movements.size(); end++) {
            if (end == movements.size()
                    || !movements
                            .get(end)
                            .log()
                            .txHash()
                            .equals(movements.get(start).log().txHash())) {
                marked.addAll(
                        end - start == 1
                                ? List.of(movements.get(start))
                                : markTransaction(movements.subList(start, end)));
                start = end;
            }
        }
        return marked;
    }

    private static List<Movement> markTransaction(List<Movement> movements) {
        return movements.stream()
                .collect(Collectors.groupingBy(
                        each -> List.of(each.wallet(), each.log().address())))
                .values()
                .stream()
                .flatMap(together -> markTogether(together).stream())
                .toList();
    }

    /** Either the totals agree, as when a sum is split, or each receipt accounts for one payment of its size. */
    private static List<Movement> markTogether(List<Movement> together) {
        List<BigInteger> unmatched = amounts(together, false);
        boolean totalsAgree = agree(sum(unmatched), sum(amounts(together, true)));
        List<Movement> marked = new ArrayList<>();
        for (Movement movement : together) {
            boolean passed = movement.outgoing() && moves(movement) && (totalsAgree || match(unmatched, movement));
            marked.add(passed ? movement.excluded(Exclusion.PASS_THROUGH) : movement);
        }
        return marked;
    }

    private static boolean match(List<BigInteger> unmatched, Movement payment) {
        Optional<BigInteger> receipt = unmatched.stream()
                .filter(units -> agree(units, payment.units()))
                .findFirst();
        return receipt.isPresent() && unmatched.remove(receipt.get());
    }

    private static List<BigInteger> amounts(List<Movement> together, boolean outgoing) {
        return together.stream()
                .filter(movement -> movement.outgoing() == outgoing && moves(movement))
                .map(Movement::units)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static boolean moves(Movement movement) {
        return movement.units().signum() > 0 && !movement.counterparty().equals(movement.wallet());
    }

    private static BigInteger sum(List<BigInteger> amounts) {
        return amounts.stream().reduce(BigInteger.ZERO, BigInteger::add);
    }

    private static boolean agree(BigInteger received, BigInteger sent) {
        return received.subtract(sent).abs().multiply(ONE_PART_IN).compareTo(received) <= 0;
    }
}
